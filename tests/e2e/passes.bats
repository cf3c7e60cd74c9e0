#!/usr/bin/env bats
# What the science libraries ask of recipes: passes, archives in a subfolder, and a build host
# that leaves no trace.
# shellcheck disable=SC2016 # the recipes' scripts expand their variables

load ../lib/recipes

TOP=/opt/hpc/cpu

setup() {
    need_debian_archive
    isolate
}

@test "each pass builds a pristine source with its own flags, and a condition adds to a pass" {
    scripted twice "flags: [SHARED=all]
passes: {single: [KIND=f], double: [KIND=d]}
when:
  arch=$(uname -m): {passes: {double: [SIMD=yes]}}
  arch!=$(uname -m): {passes: {single: [SIMD=yes]}}" <<'END'
[ ! -e $SOURCE/built ]
touch $SOURCE/built
put share/$KIND "$SHARED ${SIMD-no}"
put share/last $KIND
END
    build twice
    unpack_debs "$(result twice-cpu)" node
    same "$(cd node$TOP/twice/1.0/share && cat f d last)" "all no" "all yes" d
    jq -e '.components[0].passes == {single: ["KIND=f"], double: ["KIND=d", "SIMD=yes"]}' "$(result twice-cpu)/report.json"
    sed -i 's/KIND=f/KIND=s/' specs/twice.yaml
    run -0 build twice --dry-run
    says "command for single changed"
    sed -i 's/KIND=s/KINDD=s/' specs/twice.yaml
    run -1 build twice
    says "specs/twice.yaml:" "does not know the flag KINDD=s"
}

@test "a stack overrides and drops a pass's flags, and the dry run shows them" {
    scripted twice 'passes: {single: [KIND=f, SIMD=avx, WIDE=yes], double: [KIND=d]}' \
        <<<'put share/$KIND "$SIMD ${WIDE-no}"'
    stack ours 'twice: {version: "1.0", flags: [SIMD=none], drop-flags: [WIDE=*]}'
    run -0 build ours --dry-run
    says $'pass    single: KIND=f SIMD=avx\n'
    build ours
    unpack_debs "$(result ours-cpu)" node
    same "$(cd node$TOP/twice/1.0/share && cat f d)" "none no" "none no"
}

@test "an architecture that does not exist is refused" {
    scripted typed 'when: {arch=amd64: {flags: [A=1]}}' <<<''
    run -1 hpcpkg lint specs
    says "there is no arch 'amd64'" x86_64
}

@test "a further archive is unpacked into the folder that the recipe names" {
    scripted whole <<<'put share/seen "$(cat $SOURCE/third/party/Makefile)"'
    mkdir extra-1.0
    echo "of the second archive" >extra-1.0/Makefile
    tar -czf extra.tar.gz extra-1.0
    sed -i "/sha256:/a\\    more-archives: [{url: \"file://$PWD/extra.tar.gz\", sha256: $(sha256sum <extra.tar.gz | cut -c -64), into: third/party}]" \
        specs/whole.yaml
    build whole
    unpack_debs "$(result whole-cpu)" node
    same "$(cat node$TOP/whole/1.0/share/seen)" "of the second archive"
    sed -i 's|into: third/party|into: other|' specs/whole.yaml
    run -0 build whole --dry-run
    says "the folder of archive 2 changed"
    sed -i 's|into: other|into: ../outside|' specs/whole.yaml
    run -1 build whole
    says "../outside"
}

@test "a build sees neither today's date nor the host's kernel, but can count seconds" {
    scripted dated "prepare: [[sh, -c, 'date +%F >prepared']]" <<'END'
put share/prepared "$(cat $SOURCE/prepared)"
put share/seen "$(date +%F) $(date -u -d @86400 +%F) $(uname -r) $(uname -v) $(uname -sm)"
[ "$(date +%s)" -gt $SOURCE_DATE_EPOCH ]
END
    SOURCE_DATE_EPOCH=1000000000 build dated
    unpack_debs "$(result dated-cpu)" node
    same "$(cat node$TOP/dated/1.0/share/prepared)" 2001-09-09
    same "$(cat node$TOP/dated/1.0/share/seen)" "2001-09-09 1970-01-02 6.0.0 #1 $(uname -sm)"
}

@test "--no-fortran leaves out what a stack has only with Fortran" {
    scripted plain <<<'put share/plain'
    scripted bindings <<<'put share/bindings'
    stack both 'plain: "1.0", bindings: {version: "1.0", only: fortran}'
    run -0 --separate-stderr build both --dry-run --json
    says bindings
    run -0 --separate-stderr build both --dry-run --json --no-fortran
    never_says bindings
}

@test "a stack has a component only for one architecture, and a wrong condition lists the right ones" {
    scripted plain <<<'put share/plain'
    scripted here <<<'put share/here'
    scripted there <<<'put share/there'
    stack all "plain: '1.0', here: {version: '1.0', only: arch=$(uname -m)},
        there: {version: '1.0', only: arch!=$(uname -m)}"
    same "$(build all --dry-run --json | jq -r '.builds[0].components[].name')" plain here
    sed -i 's/arch!=/processor!=/' specs/stacks/all.yaml
    run -1 build all --dry-run
    says "unknown condition 'processor'" "Known: gpu, "
}

@test "the shipped checks are skipped for a user's own recipe of that name" {
    scripted hdf5 <<<'put share/serial'
    build hdf5 --verify
    jq -e '.verdict == "passed" and ([.checks[] | select(.name == "hdf5/cmake")][0]
        | .status == "skipped" and (.reason | test("shipped recipe")))' "$(result hdf5-cpu)/verify/verify.json"
}
