#!/usr/bin/env bash
# compare.sh [portable] [openmpi4] [mpich] [matrix] [untuned] [uncached]: hpcpkg against the plain
# script, in one run, on the same sources, packages, SDK and cores. A cold build is always timed.
set -euo pipefail
# shellcheck source=tests/lib/bench.bash
source "$(dirname "$0")/../lib/bench.bash"
# shellcheck source=tests/lib/plain.bash
source "$PROJECT/tests/lib/plain.bash"
[ $# -gt 0 ] || set -- portable openmpi4 mpich matrix untuned uncached
mkdir -p "$TEST_CACHE"
work=$(mktemp -d "$TEST_CACHE/bench-XXXXXX")
# What it has built is as good as a test's, and took long.
trap 'cp -aln "$work"/*/v1/{sources,steps} "$TEST_CACHE/v1" 2>/dev/null; chmod -R u+w "$work" && rm -rf "$work"' EXIT
cd "$work"

RESULT=$work/out/debian12/x86_64/mpi-debian-rocm5-2026.12

# Leaves the kernel's high-water mark for hpcpkg alone in peak-kib. time(1) would give a compiler's.
build() {
    local mark
    "$PROJECT/hpcpkg" build --site restricted --distro debian12 --gpu rocm "$@" >/dev/null &
    while [ -n "${WATCH-}" ] && mark=$(awk '/^VmHWM/ { print $2 }' "/proc/$!/status" 2>/dev/null) && [ -n "$mark" ]; do
        echo "$mark" >peak-kib
        sleep 0.25
    done
    wait $!
}
export -f build run_plain on_plain

# What no case pays for: the downloads, the roots and the SDK.
prepare() { build --cache "$TEST_CACHE" --only "mpi-check source" "$@"; }

note() { printf '%s\n' "$*" >>notes; }

note_memory() { note "hpcpkg's own peak memory, $1: $(($(cat peak-kib) * 1024 / 1000000)) MB"; }

# time_script RESULT NAME: once for each NAME. Every MPI is built on the script's one UCX.
time_script() {
    grep -q "^script: $2"$'\t' figures && return
    ready_plain "$1"
    measure "script: $2" run_plain "$1" "$2"
}

# against NAME...: the last case does the work of these runs of the script.
against() { sed -i "\$s/\$/\t$*/" figures; }

# With all of make's work spread evenly, and nothing else overlapped: Amdahl's law.
note_prediction() {
    note "$(jq -r --argjson cpu "$(cut -d ' ' -f 2 seconds)" '.["critical-path"] | .["serial-seconds"] as $serial
        | "critical path: \(.steps | join(", ")): \(.seconds) s; outside make: \($serial) s",
          ((16, 64) as $cores | "predicted for \($cores) cores: \($serial + ($cpu - $serial) / $cores | round) s")' \
        "$RESULT/report.json")"
}

time_cold() {
    prepare
    new_cache native
    WATCH=yes measure cold build --cache native
    against ucx openmpi
    note_memory cold
    note_prediction
    time_script "$RESULT" ucx
    time_script "$RESULT" openmpi
    measure "a second flavour" build --cache native --gpu none --out other
    against ucx openmpi
    measure "nothing changed" build --cache native --quiet
    measure "another release" build --cache native --release 2 --out other
    mkdir -p specs/templates
    { cat "$PROJECT/templates/control" && echo "Origin: ours"; } >specs/templates/control
    measure "a changed template" build --cache native --specs specs --out other
    "$PROJECT/hpcpkg" verify "$RESULT" --cache native --quiet >/dev/null
    measure "verify, its roots cached" "$PROJECT/hpcpkg" verify "$RESULT" --cache native --quiet >/dev/null
}

time_portable() {
    prepare --distro rocky9
    new_cache portable
    measure "cold, in a portable root" build --cache portable --distro rocky9 --out other
    against ucx openmpi
}

# time_other NAME OPTION...: a stack with another MPI.
time_other() {
    prepare "${@:2}" --only "$1 source"
    new_cache "$1"
    measure "cold, $1" build "${@:2}" --cache "$1" --out "$1/out"
    against ucx "$1"
    time_script "$PWD/$1"/out/debian12/*/* "$1"
}

time_openmpi4() { time_other openmpi4 --specs "$PROJECT/tests/bench/specs" --stack mpi4; }

# As the script builds it: GPU memory would need the SDK's compiler.
time_mpich() { time_other mpich --stack mpich-debian --with host-memory; }

time_matrix() {
    local cells=(--distro "rocky9,alma9,rhel9" --gpu "none,rocm,cuda" --mpi "openmpi,mpich" --with host-memory)
    grep -q "^script: mpich" figures || time_mpich
    prepare "${cells[@]}"
    new_cache matrix
    WATCH=yes measure "a matrix of 18 cells" build "${cells[@]}" --cache matrix --out matrix/out
    # shellcheck disable=SC2046 # a word for each run
    against $(printf 'ucx openmpi ucx mpich %.0s' {1..9})
    note_memory "the matrix"
}

# time_without CASE OPTION: a cold build, which must give the same bytes.
time_without() {
    new_cache "without$2"
    measure "$1" build --cache "without$2" "$2" --out "same$2"
    against ucx openmpi
    if diff -r "$RESULT/packages" "same$2"/debian12/*/*/packages >&2; then
        note "$1: the same packages"
    else
        note "$1: OTHER PACKAGES"
        status=1
    fi
}

time_untuned() { time_without "cold, with no shortcut" --no-tuning; }
time_uncached() { time_without "cold, without ccache" --no-ccache; }

status=0
time_cold
# A group that fails does not take the others' figures with it.
for group; do
    "time_$group" &
    wait $! || { note "$group: FAILED" && status=1; }
done
keep_plain "$RESULT"

printf '\n%-30s %8s %8s %14s\n' "$(nproc) cores" "wall s" "CPU s" "script / this"
awk -F '\t' 'NR == FNR { wall[$1] = $2; next }
    { script = 0; for (i = split($4, runs, " "); i > 0; i--) script += wall["script: " runs[i]]
      printf "%-30s %8.2f %8.2f %14s\n", $1, $2, $3, (script ? sprintf("%.2f", script / $2) : "") }' figures figures
cat notes
"$PROJECT/tests/bench/traffic.sh" "$RESULT"
[ "$status" = 0 ]
