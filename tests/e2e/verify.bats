#!/usr/bin/env bats
# hpcpkg verify, on tiny real builds with checks of their own.
# shellcheck disable=SC2016,SC2030,SC2031 # the node's shell expands these; each test has its RESULT

load ../lib/recipes
load ../lib/cli
load ../lib/clock
load ../lib/sdks

setup() {
    need_debian_archive
    isolate
    scripted tool 'devel-requires: [cc]
module: {set: {TOOL_HOME: "{{prefix}}"}}' <<<'program bin/tool; put include/tool.h "#define ANSWER 42"'
    mkdir specs/checks
    RESULT=$PWD/out/debian12/$(uname -m)/tool-cpu-2026.12
}

teardown() {
    stop_clocked
    rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

checks() { cat >specs/checks/tool.yaml; }

verify() { hpcpkg verify "$RESULT" --specs specs "$@"; }

# outcome NAME [ROUND]: as STATUS: REASON.
outcome() {
    jq -r --arg name "$1" --argjson round "${2:-1}" '.checks[] |
        select(.name == $name and .round == $round) | "\(.status): \(.reason // "")"' "$RESULT/verify/verify.json"
}

@test "it installs with apt in two clean roots, runs each check as a user with the module, and removes" {
    echo '#include <tool.h>
int main(void) { return ANSWER != 42; }' >specs/checks/use.c
    checks <<'END'
checks:
  bare: {runtime: true, quiet: true, commands: [[tool], [sh, -c, '! command -v gcc && ! test -e $TOOL_HOME/include']]}
  compiles: {commands: [[gcc, "-I{{prefix}}/include", "{{sources}}/use.c"], [./a.out]]}
  user: {commands: [[sh, -c, 'test $(id -u) != 0 && ! touch $TOOL_HOME/x; echo $? $LOADEDMODULES']], prints: ["^0 tool-cpu/1.0$"]}
END
    run -0 build tool --verify
    says "at the level 'native'" "installed with apt" "Verify passed: 8 passed, 0 failed, 0 skipped"
    grep -q "Setting up hpc-stack-tool-cpu-2026.12 " "$RESULT/verify/round-1/install.log"
    run -0 --separate-stderr verify --json
    json ".results == [$(cat "$RESULT/verify/verify.json")]"
    [ -z "$(ls -A "$HPCPKG_CACHE/v1/work")" ]
}

@test "each kind of failure is named with status 3, in the table, in JSON and in JUnit" {
    checks <<'END'
checks:
  status: {commands: [[sh, -c, 'printf "error: <bad> & \033[1m\377\n" >&2; exit 4'], [touch, not-reached]]}
  silent: {commands: [[echo, other words]], prints: ["^ No Errors$"]}
  noisy: {quiet: true, commands: [[sh, -c, 'echo a warning >&2']]}
  absent: {commands: [[no-such-program]]}
  declines: {commands: [[sh, -c, 'echo "skipped: no moon"; exit 77']]}
  good: {commands: [[tool]]}
END
    run -3 build tool --verify
    says "Verify failed: 6 passed, 4 failed, 1 skipped" "verify/round-1/tool-status.log"
    [[ $(outcome tool/status) == "failed: sh ended with status 4"*"error: <bad> &"* ]]
    same "$(outcome tool/silent)" "failed: nothing that it printed matches '^ No Errors$'"
    same "$(outcome tool/noisy)" "failed: it wrote to standard error" "| a warning"
    same "$(outcome tool/declines)" "skipped: no moon"
    run -1 grep not-reached "$RESULT/verify/round-1/tool-status.log"
    python3 -c 'import sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find("testsuite")
assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["11", "4", "1"]
assert [len(suite.findall(path)) for path in ("testcase", "*/failure", "*/skipped")] == [11, 4, 1]
assert "<bad> &" in suite.find("testcase[@name=\"tool/status\"]/failure").get("message")' "$RESULT/verify/junit.xml"
}

@test "a hung check is ended at its time limit with all its processes, and the rest goes on" {
    checks <<END
checks:
  hangs: {commands: [[sh, -c, 'trap "" TERM; setsid sleep 9999.$$ & echo started; sleep 9999.$$']]}
  after: {commands: [[tool]]}
END
    build tool
    start_on_our_clock verify "$RESULT" --specs specs --verify-root build --timeout 3600
    sleepers_are() { [ "$(pgrep -cf "^sleep 9999.$$")" = "$1" ]; }
    await sleepers_are 2
    skip_an_hour limited
    await sleepers_are 0
    clocked_ends_with 3
    same "$(outcome tool/hangs)" "failed: sh hung, and was ended after 3600 s"
    same "$(outcome tool/after)" "passed: "
    grep -qx started "$RESULT/verify/round-1/tool-hangs.log"
}

@test "--repeat gives each round its logs and its launcher arguments" {
    checks <<'END'
launcher: [env, ROUND=plain]
checks:
  launched: {commands: [["{{launcher}}", sh, -c, 'echo "[$ROUND]"; test "$ROUND" != bad']]}
END
    build tool
    run -3 verify --verify-root build --repeat 4 --launcher-args "" --launcher-args "'ROUND=two words'" \
        --launcher-args ROUND=bad
    says "Round 4"
    same "$(grep -h '^\[' "$RESULT"/verify/round-*/tool-launched.log)" "[plain]" "[two words]" "[bad]" "[plain]"
    same "$(for round in 1 2 3 4; do outcome tool/launched $round | grep -o "^[a-z]*"; done)" passed passed failed passed
    sed -i 's/!= bad/!= worse/' specs/checks/tool.yaml
    verify --verify-root build --repeat 4 --launcher-args ROUND=bad
    verify --verify-root build
    [ ! -e "$RESULT/verify/round-2" ]
}

# repack NAME SCRIPT: runs it in that package's unpacked tree, and has the report agree.
repack() {
    local file sum
    file=$(echo "$RESULT/packages/$1"_*) sum=$(sum_of "$file")
    rm -rf tree && dpkg-deb --raw-extract "$file" tree
    (cd tree && eval "$2")
    dpkg-deb --root-owner-group --build tree "$file"
    sed -i "s/$sum/$(sum_of "$file")/" "$RESULT/report.json"
}

@test "a package that does not install, leaves a file behind, or has a module that does not unload, fails" {
    echo 'checks: {good: {commands: [[tool]]}}' | checks
    build tool
    repack hpc-tool-cpu-1.0 'printf "#!/bin/sh\ntouch /etc/litter\n" >DEBIAN/postinst && chmod +x DEBIAN/postinst
        echo "if {[module-info mode unload]} {puts stdout {export LITTER=1;}}" >>opt/hpc/modulefiles/tool-cpu/1.0'
    run -3 verify
    [[ $(outcome remove) == "failed: removing the packages did not restore the system"*"left: /etc/litter"* ]]
    [[ $(outcome tool/module) == failed*LITTER=1* ]]
    repack hpc-tool-cpu-1.0-dev 'sed -i "s/^Depends: /&libc6 (>= 99), /" DEBIAN/control'
    run -3 verify
    [[ $(outcome install) == "failed: apt-get ended with status 100"* ]]
    same "$(outcome tool/good)" "skipped: the packages did not install"
    run -3 verify --verify-root build
    says "has failed at the level 'native'"
    repack hpc-tool-cpu-1.0 'sed -i "s/^Depends: /&libnothere9, /" DEBIAN/control'
    run -3 verify
    [[ $(outcome install-runtime) == "failed: debian12's repositories have no package 'libnothere9'"* ]]
}

@test "publish refuses what failed its verify, even after a rebuild, and would verify what had none" {
    unset HPCPKG_NO_VERIFY
    local publish=(hpcpkg publish "$RESULT" --specs specs --repo repo --unsigned --dry-run)
    echo 'checks: {bad: {commands: [["false"]]}}' | checks
    build tool
    run -0 "${publish[@]}"
    says "Would verify"
    run -3 verify --verify-root build
    build tool
    run -3 "${publish[@]}"
    says "has failed verify" "hpcpkg verify $RESULT"
    cp -r "$RESULT/verify" failed

    run -1 hpcpkg verify "$RESULT"
    says "Give the --specs"
    echo 'checks: {}' | checks
    run -2 verify --verify-root build
    says "nothing of $RESULT can be checked"
    echo 'checks: {good: {commands: [[tool]]}}' | checks
    verify --verify-root build
    run -0 "${publish[@]}"
    says "verified only at the level 'build'"
    verify
    run -0 "${publish[@]}"
    never_says verif

    # A verdict on other packages says nothing of these.
    build tool --release 2
    [ ! -e "$RESULT/verify" ]
    cp -r failed "$RESULT/verify"
    run -0 "${publish[@]}"
    says "Would verify"
}

@test "a portable build whose target cannot be reached is verified on its glibc, by that name" {
    need_program micromamba
    echo 'checks: {libc: {commands: [[tool], [/lib64/libc.so.6]], prints: [version 2.34]}}' | checks
    start_server
    run -0 build tool "${ROCKY[@]}" --verify --mirror "rocky=$CLOSED"
    stop_server
    says "rocky9's own packages cannot be downloaded" "at the level 'portable'" "unpacked on glibc 2.34" \
        "2 passed, 0 failed, 4 skipped"
    RESULT=$(result tool-cpu)
    run -2 verify --mirror "rocky=$CLOSED" --verify-root native
    says "cannot make a root to verify in" --verify-root
}

@test "in a closed network, the build's own root stands in" {
    echo 'checks: {runs: {commands: [[tool]]}, configures: {commands: [[cmake, --version]]}}' | checks
    build tool
    mkdir -p closed/v1
    ln -s "$TEST_CACHE/v1/roots" closed/v1/roots
    run -0 verify --offline --cache closed
    says "at the level 'build'" "the build root has no cmake"
    same "$(outcome tool/runs)" "passed: "
    mkdir bundle
    run -0 verify --bundle bundle --cache closed
    says "at the level 'build'"
}

@test "a GPU check has the SDK where nodes will, and stubs for the driver; without a GPU, a device's is skipped" {
    [ ! -e /dev/nvidiactl ] || skip "this host has a GPU"
    mock_cuda cuda
    scripted tool 'devel-requires: [cc]
when: {cuda: {split: {gpu: [lib/plug.so]}}}' <<<'library lib/plug.so $LDFLAGS -L/hpcpkg-build/sdk/cuda/lib{,/stubs} -lcudart -lcuda'
    checks <<'END'
checks:
  loads: {gpu: cuda, commands: [[ldd, "{{prefix}}/lib/plug.so"]],
          prints: ["libcudart.so.12 => /sw/cuda/", "libcuda.so.1 => /"]}
  memory: {gpu: cuda, device: true, commands: [["true"]]}
  other: {gpu: rocm, commands: [["false"]]}
END
    run -0 build tool --gpu cuda --gpu-sdk cuda --gpu-runtime /sw/cuda --verify
    RESULT=$(result tool-cuda12)
    same "$(outcome tool/loads; outcome tool/memory; outcome tool/other)" "passed: " "skipped: no device"
    rm -r cuda
    verify
    same "$(outcome tool/loads)" "skipped: the CUDA that it was built with is not available"
}

@test "bad input is named before anything runs" {
    local option
    run -1 hpcpkg verify
    run -1 hpcpkg verify .
    says "has no report.json"
    for option in --repeat=0 --timeout=long --verify-root=host "--launcher-args='open"; do
        run -1 build tool --verify "$option"
        says "${option%%=*}"
        [ ! -e out ]
    done
    build tool
    echo 'checks: {bad: {commands: [[tool]], prints: ["("]}}' | checks
    run -1 verify
    says "tool.yaml:1" "regular expressions"
    echo 'checks: {bad: {commands: [[tool]], gpu: cdua}}' | checks
    run -1 verify
    says "Did you mean 'cuda'"
    rm specs/checks/tool.yaml
    run -1 verify --launcher-args=-v
    says "has a launcher"
    echo more >>"$RESULT/packages/hpc-modulepath_3-1_all.deb"
    run -1 verify
    says "has changed since it was built"
    [ ! -e "$RESULT/verify" ]
}
