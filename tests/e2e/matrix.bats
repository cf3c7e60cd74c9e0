#!/usr/bin/env bats
# Several builds in one command, on this host; scratch folders; what a site adds to a build.
# shellcheck disable=SC2016 # the recipes' scripts expand their variables

load ../lib/matrix

setup() {
    need_debian_archive
    isolate
}

@test "the builds run at once, and a step that several need is made once" {
    cell_recipe <<<"$GATE"
    in_background log build --specs specs --stack cell "${MATRIX[@]}" -j 2
    await has_gates "$HPCPKG_CACHE/v1/work" 2
    [ "$(states | grep -c ' running$')" = 4 ]
    release "$HPCPKG_CACHE/v1/work" all_ended
    ends_with 0
    [ "$(grep -cE 'start +[^ ]+ +cell$' log)" = 2 ]
    [ "$(grep -cE 'start +[^ ]+ +cell source$' log)" = 1 ]
    [ "$(mark debian12 cpu)" = "$(mark twin cpu)" ]
    [ "$(mark debian12 cpu)" != "$(mark twin rocm6)" ]
    jq -e '[.steps[].name | select(startswith("pack "))] | all(contains("rocm") | not)' \
        out/twin/*/cell-cpu-2026.12/report.json
}

@test "they share one jobserver" {
    cell_recipe <<<'fd=${MAKEFLAGS##*--jobserver-auth=}; put share/pipe "$(readlink /proc/self/fd/${fd%%,*})"'
    run -0 build cell "${MATRIX[@]}" -j 1
    same "$(sed -nE 's/.* (start|done) +[^ ]+ +cell( +[0-9].*)?$/\1/p' <<<"$output" | paste -sd ' ')" \
        "start done start done"
    run -0 cat "$HPCPKG_CACHE"/v1/steps/*/tree/opt/hpc/*/cell/1.0/share/pipe
    [[ ${lines[0]} == pipe:* ]]
    same "${lines[1]}" "${lines[0]}"
}

@test "one failure does not stop the others, and the status is the worst" {
    cell_recipe <<<'[ "$FLAVOUR" = cpu ] || { echo "error: no luck" && false; }'
    run -2 --separate-stderr build cell "${MATRIX[@]}" --json
    json '.status == 2 and (.builds | map(.distro)) == ["debian12", "twin"] and
        (.failures | map(.gpu)) == ["rocm", "rocm"] and (.error | contains("no luck"))'
    same "$(states)" debian12" cell-"{"cpu-2026.12 done","rocm6-2026.12 failed"} \
        twin" cell-"{"cpu-2026.12 done","rocm6-2026.12 failed"}
    run -2 hpcpkg status --wait
    says "cell failed in install"
    run -0 hpcpkg status
    cell_recipe 'expect: [share/gpu]' <<<'[ "$FLAVOUR" != cpu ] || false'
    run -3 build cell "${MATRIX[@]}"
    says "debian12/none: cell failed" "twin/rocm: the audit refuses"
}

@test "a distro that cannot be solved does not stop the others; bad input stops all" {
    cell_recipe <<<true
    echo 'repos: {debian: {url: "file:///absent"}}' >>specs/deps/twin.yaml
    run -1 build cell --distro debian12,twin --set cell=9
    [ ! -e out ]
    run -2 build cell --distro twin,debian12
    says "twin/none: "
    grep -qE "^debian12 .* built .*cell-cpu-2026.12$" <<<"$output"
    same "$(states)" "debian12 cell-cpu-2026.12 done" "twin cell, GPU none failed"
    run -2 hpcpkg status --wait
    twin_distro
    run -0 build cell --distro twin,debian12
    same "$(states)" {debian12,twin}" cell-cpu-2026.12 done"
}

@test "a killed matrix shows as stopped, and a later build of a cell takes its place" {
    cell_recipe <<<"$GATE"
    in_background log build --specs specs --stack cell --distro debian12,twin
    await has_gates "$HPCPKG_CACHE/v1/work"
    kill -KILL "$PID"
    ends_with 137
    await all_ended
    run -2 hpcpkg status --wait
    cell_recipe <<<true
    run -0 build cell
    same "$(states)" "debian12 cell-cpu-2026.12 done" "twin cell-cpu-2026.12 stopped"
}

@test "a build on its own leaves no job record" {
    cell_recipe <<<true
    run -0 build cell
    run -1 hpcpkg status
    says "there are no jobs in out"
    same "$(ls -A out)" debian12
}

@test "--only makes a step and those before it, and no package" {
    pair_recipes
    run -1 build pair --only helo
    says "Did you mean 'hello'?"
    run -0 build pair --only hello
    run -0 --separate-stderr build pair --dry-run --json
    json '[.builds[0].steps[] | select(.cached) | .name] == ["root", "hello source", "hello"]'
    [ ! -e out ]
}

# on_disk OPTIONS ARGUMENT...: with another file system at ./disk.
on_disk() {
    mkdir -p disk
    unshare --map-root-user --mount bash -c 'mount -t tmpfs -o "$1" disk disk && exec "${@:2}"' - \
        "$1" "$PROJECT/hpcpkg" "${@:2}"
}

@test "a scratch folder on another file system gives the same packages" {
    scripted linked <<<'program bin/one; ln bin/one bin/two; ln -s one bin/three; put share/text'
    run -0 build linked
    rm -r "$HPCPKG_CACHE"/v1/{sources,steps,packages}
    run -0 on_disk exec build --distro debian12 --specs specs --stack linked --scratch disk --out again
    diff -r "$(result linked-cpu)/packages" "$(result linked-cpu again)/packages"
    run -1 on_disk noexec build --distro debian12 --specs specs --stack linked --scratch disk --cflags -O1
    says "disk is mounted noexec"
}

@test "a step that fails on a scratch disk is kept in the cache, for its log and the shell" {
    scripted broken <<<'touch "$SOURCE/clue"; echo "error: no luck"; false'
    run -2 on_disk exec build --distro debian12 --specs specs --stack broken --scratch disk
    says "Log: $HPCPKG_CACHE/v1/work/"
    grep -q "no luck" "$HPCPKG_CACHE"/v1/work/*broken/log
    run -0 hpcpkg shell -- ls clue
}

@test "a scratch folder that others can write to is refused" {
    cell_recipe <<<true
    run -0 build cell --scratch disk
    chmod 777 disk/*
    run -1 build cell --scratch disk --cflags -O1
    says "is not a private folder of yours"
}

@test "a site's flags reach the compilers and its variables the modules; the lock keeps both" {
    hello_recipe
    scripted flagged <<<'put share/macros "$(echo | $CC -E -dM - | grep NO_WARN)"'
    stack both 'hello: "1.0", flagged: "1.0"'
    run -0 build both --site summit --module-env "TEXT=$AWKWARD"
    unpack_debs "$(result both-cpu)" node
    grep -q NO_WARN_X86_INTRINSICS node/opt/hpc/cpu/flagged/1.0/share/macros
    grep -q "'CFLAGS=-O2 -DNO_WARN_X86_INTRINSICS'" "$(result both-cpu)/logs/hello.log"
    run -0 bash -c '. node/opt/hpc/cpu/hello/1.0/env.sh; echo "$CONDUIT $TEXT"'
    [ "$output" = "ibv $AWKWARD" ]
    cp "$(result both-cpu)/lock.yaml" .
    HPCPKG_CFLAGS=-O0 run -0 hpcpkg build --specs specs --lock lock.yaml --site none --out again
    diff -r "$(result both-cpu)/packages" "$(result both-cpu again)/packages"
    run -1 hpcpkg build --specs specs --lock lock.yaml --cflags -O0
    says "CFLAGS: lock.yaml has -DNO_WARN_X86_INTRINSICS, but this build has -O0"
}
