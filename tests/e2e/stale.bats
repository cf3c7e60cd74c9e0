# Each kind of input changes in turn: the dry run says which steps will run and why, and then
# exactly those do.
# shellcheck disable=SC2030,SC2031 # each test starts from the options of setup

load ../lib/recipes

setup_file() { need_debian_archive; }

setup() {
    isolate
    pair_recipes
    mock_rocm sdk
    options=(--gpu rocm --gpu-sdk sdk)
    build pair "${options[@]}"
}

not_cached() {
    jq -r '.steps[] | select(.cached | not) | .name' | grep -vE '^(audit|fetch|pack|resolve|root|rocm SDK)' | sort
}

# reruns STEP...: leaves the dry run's text in `output`.
reruns() {
    same "$(build pair "${options[@]}" --dry-run --json | jq '.builds[0]' | not_cached)" "${@-}"
    run -0 build pair "${options[@]}" --dry-run
    same "$(build pair "${options[@]}" --json | jq '.builds[0]' | not_cached)" "${@-}"
}

# repacks PACKAGE...: one that gets a new release by itself is packed twice.
repacks() {
    local to_pack='.builds[0].steps[] | select(.cached | not).name | ltrimstr("pack ")'
    same "$(build pair "${options[@]}" --dry-run --json | jq -r "$to_pack" | sort)" "$@"
    run -0 build pair "${options[@]}" --dry-run
    same "$(build pair "${options[@]}" --json | jq -r "$to_pack" | grep -vx 'audit\|fetch' | sort -u)" "$@"
}

# because STEP REASON
because() { grep -E "^to run  $1  " <<<"$output" | grep -F -- "$2"; }

@test "with nothing changed, all is cached" {
    reruns ""
    says "cached  root" "cached  hello source" "cached  greeter/word" "cached  pack hpc-hello-rocm6-1.0-gpu"
    never_says "to run"
}

@test "with nothing changed, no connection is tried" {
    need_program strace
    strace -f -e trace=connect,execve -o calls "$PROJECT/hpcpkg" build --distro debian12 --specs specs \
        --stack pair "${options[@]}"
    run -0 cat calls
    says execve
    never_says AF_INET apt
}

@test "a changed source runs its own steps and its users'" {
    cp -r "$FIXTURES/hello" ours
    options+=(--source hello=ours)
    reruns greeter hello "hello source"
    echo '/* more */' >>ours/main.c
    reruns greeter hello "hello source"
    because "hello source" "the source changed"
    because hello "hello source changed"
    because greeter "hello changed"
}

@test "a patch that is added, changed or dropped" {
    printf '%s\n' '--- /dev/null' '+++ b/added' '@@ -0,0 +1 @@' +first >specs/stacks/more.patch
    stack pair 'hello: "1.0", greeter: {version: "2.0", patches: [more.patch]}'
    reruns greeter "greeter source" greeter/word
    because "greeter source" "patch 1, more.patch, is new"
    sed -i s/first/second/ specs/stacks/more.patch
    reruns greeter "greeter source" greeter/word
    because "greeter source" "patch 1, more.patch, changed"
    stack pair 'hello: "1.0", greeter: "2.0"'
    reruns ""
}

@test "a flag of the top component, of a part, and of a dependency" {
    stack pair 'hello: "1.0", greeter: {version: "2.0", flags: [CC=cc]}'
    reruns greeter
    because greeter "the make command changed (now with CC=cc)"
    stack pair 'hello: "1.0", greeter: {version: "2.0", part-flags: {word: [CC=cc]}}'
    reruns greeter greeter/word
    because greeter "greeter/word changed; the make command changed (without CC=cc)"
    stack pair 'hello: {version: "1.0", flags: [--with-greeting=hi]}, greeter: "2.0"'
    reruns greeter hello
    because hello "the configure command changed (now with --with-greeting=hi)"
}

@test "the SDK's contents, which a part does not see" {
    echo '#define MORE 1' >sdk/include/hip/hip_runtime.h
    local before
    before=$(ls "$HPCPKG_CACHE"/v1/{sdks,steps}/)
    run -0 build pair "${options[@]}" --dry-run
    because root "the build root or its SDK is not cached"
    [ "$(ls "$HPCPKG_CACHE"/v1/{sdks,steps}/)" = "$before" ]
    reruns greeter hello
    because hello "the rocm SDK changed"
}

@test "the prefix, and SOURCE_DATE_EPOCH" {
    options+=(--prefix /opt/other)
    reruns greeter greeter/word hello
    because hello "now with --prefix=/opt/other/rocm6/hello/1.0"
    SOURCE_DATE_EPOCH=1700000000 reruns greeter greeter/word hello
    because hello "the environment changed"
}

@test "the compiler" {
    local compiler
    cp -a "$HPCPKG_CACHE/v1/roots/$(jq -r .root.key "$(result pair-rocm6)/report.json")/tree" root
    options+=(--root ./root)
    reruns greeter greeter/word hello
    reruns ""
    compiler=root/usr/bin/$(readlink "root/usr/bin/$(readlink root/usr/bin/gcc)")
    echo >>"$compiler"
    reruns greeter greeter/word hello
    because hello "the build root changed"
}

@test "a release or a template only packs, and the dry run says what" {
    options+=(--release greeter=2)
    repacks hpc-greeter-rocm6-2.0{,-dev} hpc-stack-pair-rocm6-2026.12{,-runtime}
    because "pack hpc-greeter-rocm6-2.0" "the file name changed"
    says "cached  pack hpc-hello-rocm6-1.0"
    mkdir specs/templates
    { cat "$PROJECT/templates/control" && echo "Origin: ours"; } >specs/templates/control
    repacks hpc-flavour-rocm6 hpc-greeter-rocm6-2.0{,-dev} hpc-hello-rocm6-1.0{,-dev,-doc,-gpu} hpc-modulepath \
        hpc-stack-pair-rocm6-2026.12{,-runtime}
    because "pack hpc-hello-rocm6-1.0" "the template control changed"
}

@test "an entry that was removed, or never built, is told apart from a change" {
    rm -r "$HPCPKG_CACHE/v1/steps"
    reruns greeter greeter/word hello
    because hello "no longer in the cache"
    run -0 build pair --dry-run
    because hello "not built before"
}

# tests/unit/critical_path.c tests the choice among several chains.
@test "the report has the critical path, from the times that the steps recorded" {
    rm -r "$HPCPKG_CACHE"/v1/{sources,steps}
    # Times are recorded in hundredths of a second. The pause keeps them from being rounded to 0.
    scripted tool <<<'put file; sleep 0.02'
    build tool --json >report.json
    run -1 grep -xF 0.00 "$HPCPKG_CACHE"/v1/steps/*/{,make-}seconds
    cat "$HPCPKG_CACHE"/v1/{sources/*/seconds,steps/*/{,make-}seconds} >recorded
    jq -e --slurpfile recorded recorded 'def hundredths: . * 100 | round;
        ($recorded | map(hundredths)) as [$source, $step, $make] | .builds[0] |
        (.steps[] | select(.name == "tool") | .seconds != 0) and
        (.["critical-path"] | .steps == ["tool source", "tool"] and
            (.seconds | hundredths) == $source + $step and
            (.["serial-seconds"] | hundredths) == $source + $step - $make)' report.json
}

@test "with one job, the step with the longest way behind it starts first" {
    scripted alone <<<'put file'
    stack all 'alone: "1.0", hello: "1.0", greeter: "2.0"'
    rm -r "$HPCPKG_CACHE"/v1/{history,sources}
    build all -j 1 --json >report.json
    run -0 jq -r '.builds[0].steps[].name | select(endswith(" source"))' report.json
    [ "${lines[2]}" = "alone source" ]
}
