#!/usr/bin/env bash
# compare.sh [portable] [untuned] [uncached]: hpcpkg against the plain script, in one run, on the same
# sources, packages, SDK and cores. The script and a cold build are always timed.
set -euo pipefail
# shellcheck source=tests/lib/bench.bash
source "$(dirname "$0")/../lib/bench.bash"
# shellcheck source=tests/lib/plain.bash
source "$PROJECT/tests/lib/plain.bash"
[ $# -gt 0 ] || set -- portable untuned uncached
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
    note "hpcpkg's own peak memory, cold: $(($(cat peak-kib) * 1024 / 1000000)) MB"
    note_prediction
    ready_plain "$RESULT"
    measure "plain script" run_plain "$RESULT"
    keep_plain "$RESULT"
    measure "a second flavour" build --cache native --gpu none --out other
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
}

# time_without CASE OPTION: a cold build, which must give the same bytes.
time_without() {
    new_cache "without$2"
    measure "$1" build --cache "without$2" "$2" --out "same$2"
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
for group; do
    "time_$group"
done

printf '\n%-30s %8s %8s %14s\n' "$(nproc) cores" "wall s" "CPU s" "script / this"
awk -F '\t' 'NR == FNR { if ($1 == "plain script") script = $2; next }
    { printf "%-30s %8.2f %8.2f %14s\n", $1, $2, $3, ($2 > 60 ? sprintf("%.2f", script / $2) : "") }' figures figures
cat notes
"$PROJECT/tests/bench/traffic.sh" "$RESULT"
[ "$status" = 0 ]
