#!/usr/bin/env bats
# Builds that are killed, interrupted, run out of room, or meet.
# shellcheck disable=SC2016,SC2030,SC2031 # for the inner shells; each test has its output

load ../lib/faults

status_of() { echo $((128 + $(kill -l "$1"))); }

# struck SIGNAL CALL PATH [OPTION...]: a build that gets the signal at its first such call on PATH.
struck() {
    run "-$(status_of "$1")" watched strace -f -b execve -qq -o /dev/null -P "$3" \
        -e "inject=/^$2:signal=$1:when=1" "${BUILD[@]}" "${@:4}"
}

# strike SIGNAL: as a terminal sends SIGINT, to the whole job; SIGKILL to hpcpkg alone.
strike() {
    if [ "$1" = INT ]; then kill -INT -- "-$(<pid)"; else kill "-$1" "$(<pid)"; fi
    finish "$(status_of "$1")"
    [ "$1" = KILL ] || grep -q interrupted messages || { cat messages && false; }
}

# recovers SIGNAL [OPTION...]: the earlier result is whole, and the next build gives the same.
recovers() {
    has_same_packages
    [ "$1" = KILL ] || same "$(leftovers)" ""
    run -0 "${BUILD[@]}" "${@:2}"
    never_says damaged
    has_same_packages
    same "$(leftovers)" ""
    same "$(ls -A "$V1/work")" ""
}

at_each_stage() {
    local stage
    cp -a "$REFERENCE/out" .
    for stage in "rename $V1/downloads/$(sum_of "$REFERENCE"/sources/*).part" \
        "rename $V1/sources/$(key_of sources).draft" \
        "open $V1/work/debian12_tool_none_default_any_tool/source/script" \
        "rename $V1/steps/$(key_of steps).draft" \
        "(open|access|faccess) $V1/steps/$(key_of steps)/tree" \
        "open $V1/packages/$(key_of packages).draft/seconds" \
        "rename $V1/packages/$(key_of packages).draft" \
        "sendfile $V1/steps/$(key_of steps)/log" \
        "rename $(result tool-cpu out)"; do
        echo "at $stage"
        rm -rf "$V1"/{downloads,sources,steps,packages}
        struck "$1" "${stage%% *}" "${stage#* }"
        recovers "$1"
    done
}

@test "SIGKILL while a download, a source, a step, the audit, a package or the result is completed" {
    at_each_stage KILL
}

@test "SIGINT at the same points" {
    at_each_stage INT
}

@test "either signal at each write of a solve" {
    local signal count
    isolate_fully
    new_distro
    sign_distro
    local solve=("$PROJECT/hpcpkg" build --specs specs --stack tool --distro toy --dry-run)
    "${solve[@]}" --cache undisturbed
    for signal in KILL INT; do
        for ((count = 1; ; count++)); do
            rm -rf cache
            run watched strace -qq -o /dev/null -e "inject=/^rename:signal=$signal:when=$count" "${solve[@]}"
            [ "$status" != 0 ] || break
            [ "$status" = "$(status_of $signal)" ]
            run -0 "${solve[@]}"
            never_says damaged
            hpcpkg clean -q
            diff -r {undisturbed,cache}/v1/solutions
        done
        [ "$count" -gt 3 ]
    done
}

@test "either signal during a download, which then goes on from there" {
    local signal
    cp -a "$REFERENCE/out" .
    start_server
    for signal in KILL INT; do
        rm -rf "$V1/downloads"
        cp -r "$REFERENCE/sources" www/$signal
        start "${BUILD[@]}" --mirror "tool=$SERVER/stalled/$signal"
        await test -s "$V1/downloads/$(sum_of www/$signal/*).part"
        strike $signal
        recovers $signal --mirror "tool=$SERVER/stalled/$signal"
        grep -x "/stalled/$signal/tool-1.0.tar.gz bytes=100-" requests
    done
}

@test "either signal while dpkg fills the root; and a root that is damaged later is made again" {
    local signal
    cp -a "$REFERENCE/out" .
    unshare_root
    for signal in KILL INT; do
        rm -rf "$V1/roots"
        start "${BUILD[@]}"
        await sh -c 'grep -sq "^Unpacking" "$1"/roots/*.draft/log' - "$V1"
        strike $signal
    done
    recovers KILL

    # Here, since a root is dear. A copy by hard links is what verify makes.
    cp -al "$V1"/roots/*/tree linked
    run -0 "${BUILD[@]}"
    never_says damaged
    rm -r linked "$V1"/roots/*/tree/usr/bin/make
    run -0 "${BUILD[@]}"
    never_says damaged
    rm -r "$V1/packages"
    run -0 "${BUILD[@]}"
    says "is damaged" "tree/usr/bin/make is missing"
    # The build needs this file before it has looked at the root.
    rm "$V1"/roots/*/abi*
    run -0 "${BUILD[@]}"
    says "is damaged"
    rm -r "$V1"/{steps,packages} "$V1"/roots/*/tree/usr/bin/make
    run -0 "${BUILD[@]}"
    says "is damaged" "tree/usr/bin/make is missing"
    has_same_packages
    same "$(leftovers)" ""
}

@test "each signal during a make that ignores signals" {
    local signal
    gated_recipe
    for signal in KILL INT TERM HUP; do
        rm -rf "$V1/work"
        start "${BUILD[@]}"
        await_gate
        strike $signal
    done
}

@test "either signal while bubblewrap still sets the sandbox up" {
    local signal
    mkdir bin
    mkfifo never
    # The real one, held at that point. It writes to --info-fd once it has forked.
    cat >bin/bwrap <<END
#!/bin/bash
[[ " \$* " != *" -- make "* ]] || set -- --block-fd 40 --info-fd 41 "\$@"
exec $(command -v bwrap) "\$@" 40<>"$PWD/never" 41>"$PWD/info"
END
    chmod +x bin/bwrap
    for signal in KILL INT; do
        rm -f info
        PATH=$PWD/bin:$PATH start "${BUILD[@]}"
        await grep -sq child-pid info
        strike $signal
    done
}

@test "what a killed build left in out/ goes with the next, but not a running build's" {
    local folder=out/debian12/$HOSTTYPE other=out/rocky9/$HOSTTYPE
    copy_reference
    struck KILL sendfile "$V1/steps/$(key_of steps)/log"
    mkdir out/rocky9
    mv "$folder" "$other"
    # As an earlier release leaves them, or another host, whose locks may not show here.
    mkdir -p "$other"/{.scratch-recent,.scratch-abroad,.scratch-bygone,.scratch-of-the-user}/draft
    echo -n elsewhere >"$other/.scratch-abroad/owner"
    touch -d '2 days ago' "$other"/.scratch-{bygone,of-the-user}
    start strace -f -b execve -qq -o /dev/null -P "$V1/steps/$(key_of steps)/log" \
        -e inject=sendfile:signal=STOP:when=1 "${BUILD[@]}"
    await compgen -G "$folder/.scratch-*/draft/logs/tool.log"
    "${BUILD[@]}"
    same "$(ls -A "$other")" .scratch-{abroad,of-the-user,recent}
    compgen -G "$folder/.scratch-*/draft/logs/tool.log"
    kill -CONT -- "-$(<pid)"
    finish 0
    has_same_packages
    same "$(ls -A "$folder")" tool-cpu-2026.12
}

# fills_up STEP_KIB OPTION OUT: builds with ever more room in `disk`, which starts with a copy of
# `seed`, until one succeeds. Each failure names the cause and the option, and loses nothing.
fills_up() {
    mkdir -p disk seed
    export -f result has_same_packages
    export REFERENCE
    run -0 unshare --map-root-user --mount bash -ec '
        step=$1 option=$2 out=$3
        shift 3
        mount -t tmpfs -o size=64M none disk
        cp -a seed/. disk
        for ((room = 0; room < 4000; room += step)); do
            mount -o "remount,size=$(($(df --output=used disk | tail -n 1) + room + 4))k" disk
            status=0
            "$@" >log 2>&1 || status=$?
            has_same_packages "$out"
            [ -z "$(find "$out" -name ".scratch-*")" ]
            [ $status != 0 ] || exit 0
            [ $status = 2 ] && grep -q "No space left" log && grep -qe "$option" log || { cat log; exit 1; }
            echo full
        done
        exit 1' - "$1" "$2" "$3" "${BUILD[@]}" "$2" "disk/${2#--}"
    [ "$(grep -c '^full' <<<"$output")" -gt 3 ]
}

@test "a full disk under the cache" {
    cp -a "$REFERENCE/out" .
    mkdir seed
    cp -a cache seed
    fills_up 8 --cache out
}

@test "a full disk under the scratch folder" {
    cp -a "$REFERENCE/out" .
    fills_up 12 --scratch out
}

@test "a full disk under out/" {
    copy_reference
    mkdir seed
    cp -a "$REFERENCE/out" seed
    fills_up 20 --out disk/out
}

@test "a step that overlooks a full disk is not cached" {
    scripted tool <<<'head -c 2M /dev/zero >file 2>/dev/null || true'
    mkdir disk
    run -2 unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=1M none disk && "$@"' - \
        "${BUILD[@]}" --scratch disk
    says "tool failed in" "No space left" "another --scratch"
    same "$(ls -A "$V1/steps")" ""
}

@test "four builds at once, into one out/, make each entry once" {
    local number pids=()
    for number in 1 2 3 4; do
        "${BUILD[@]}" --json >$number.json 3>&- &
        pids+=($!)
    done
    for number in "${pids[@]}"; do
        wait "$number"
    done
    jq -r '.builds[].steps[] | select(.cached | not) | .name' ./?.json | grep -E '^(tool|pack)' | sort >made
    grep -x tool made
    same "$(uniq -d made)" ""
    has_same_packages
    same "$(leftovers)" ""
}

@test "so do caches whose folder of steps is a link to one" {
    gated_recipe
    mkdir -p "$V1/steps" other/v1
    ln -s "$V1"/{roots,solutions,steps} other/v1
    start "${BUILD[@]}"
    await_gate
    "${BUILD[@]}" --cache other --out other-out 2>second 3>&- &
    local second=$!
    await grep -q "waiting for another build" second
    open_gate
    finish 0
    wait "$second"
    grep -E 'cached +tool( |$)' second
}

@test "a build that waits for another takes over when that is killed" {
    gated_recipe
    start "${BUILD[@]}"
    await_gate
    touch "$V1/work/debian12_tool_none_default_any_tool/first"
    "${BUILD[@]}" 2>second 3>&- &
    local second=$!
    await grep -q "waiting for another build" second
    strike KILL
    await test ! -e "$V1/work/debian12_tool_none_default_any_tool/first"
    await_gate
    open_gate
    wait "$second"
    same "$(leftovers)" ""
}
