#!/usr/bin/env bash
# science.sh [DISTRO]: how well the science stack's build fills the cores, and what a second MPI
# costs. It takes hours on a small machine.
set -euo pipefail
# shellcheck source=tests/lib/bench.bash
source "$(dirname "$0")/../lib/bench.bash"
export DISTRO=${1:-debian12}
mkdir -p "$TEST_CACHE"
work=$(mktemp -d "$TEST_CACHE/bench-XXXXXX")
# What it has built is as good as a test's, and took long.
trap 'cp -aln "$work"/cache/v1/{sources,steps} "$TEST_CACHE/v1" 2>/dev/null; chmod -R u+w "$work" && rm -rf "$work"' EXIT
cd "$work"

# build NAME [OPTION...]: leaves the reports in NAME.json.
build() {
    "$PROJECT/hpcpkg" build --site restricted --distro "$DISTRO" --stack science-debian --gpu none \
        --cache cache --no-ccache --json "${@:2}" >"$1.json"
}
export -f build

# The steps that ran, and their seconds.
ran() { jq -r '[.builds[].steps[] | select(.cached | not)] | unique_by(.name)[] | "\(.name)\t\(.seconds)"' "$1.json"; }

# row NAME [OPTION...]: builds, and prints its figures.
row() {
    local wall cpu
    measure "$1" build "$@"
    read -r wall cpu <seconds
    ran "$1" | awk -F '\t' -v name="$1" -v wall="$wall" -v cpu="$cpu" -v cores="$(nproc)" '{ sum += $2 }
        END { printf "%-12s %8.1f %8.1f %12.0f %11.0f%%\n", name, wall, cpu, sum, 100 * (1 - cpu / wall / cores) }'
}

new_cache cache
"$PROJECT/hpcpkg" fetch --site restricted --distro "$DISTRO" --stack science-debian --gpu none \
    --mpi openmpi,mpich --cache cache --to bundle >/dev/null
printf '%-12s %8s %8s %12s %12s\n' "$(nproc) cores" "wall s" "CPU s" "steps' sum s" "idle cores"
row whole
row second-mpi --mpi openmpi,mpich
row unchanged --mpi openmpi,mpich
echo "built again for the second MPI: $(ran second-mpi | cut -f 1 | grep -v ' \|^audit$\|^fetch$' | xargs)"
jq -r '.builds[0]["critical-path"] | "critical path: \(.steps | join(", ")): \(.seconds) s"' whole.json
