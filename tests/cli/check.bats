#!/usr/bin/env bats
# What `make check` lints and runs, in a tiny clone. The linters are stand-ins.

load ../lib/common

commit() { git add --all && git -c user.name=Test -c user.email=test@example.org commit -qm change; }

# stand_in PROGRAM [STATUS]: it prints its arguments, and records them in `calls`.
stand_in() {
    printf '#!/bin/sh\necho "%s $*" >>../calls\necho "$*"\nexit %s\n' "$1" "${2:-0}" >"../bin/$1"
    chmod +x "../bin/$1"
}

setup() {
    need_program git
    local program
    unset "${!GIT_@}" SANITIZE
    export HOME=$BATS_TEST_TMPDIR XDG_CONFIG_HOME=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1
    mkdir -p "$BATS_TEST_TMPDIR"/{bin,clone/{src,tests/unit}}
    cd "$BATS_TEST_TMPDIR/clone" || return
    for program in bash dirname git grep mktemp nproc rm sed sort tee; do
        ln -s "$(command -v $program)" ../bin
    done
    cp "$PROJECT"/tests/{run,changed-files,lint-changed} tests
    touch src/{one,two}.{c,h} src/inline.h script.sh tests/unit/tiny.c
    echo '#include "src/inline.h"' >src/user.c
    echo /.build >.gitignore
    mkdir -p .build/tests/unit
    printf '#!/bin/sh\necho ok 1 tiny\n' | install /dev/stdin .build/tests/unit/tiny
    printf '%s\n' '# A comment.' '' 'tests/plain.bats' 'tests/picky.bats git rare' >tests/quick.txt
    git init -q
    commit
}

changed_are() {
    run -0 tests/changed-files
    [ "${lines[*]}" = "$*" ]
}

check() {
    PATH=$BATS_TEST_TMPDIR/bin C_FILES=$(echo src/*) SHELL_FILES=script.sh \
        TIDIED=$(echo .build/src/{one,two,user}.tidied) tests/run check
}

@test "edited, staged and untracked files have changed; ignored and removed files have not" {
    changed_are
    echo edited >src/one.c
    touch staged untracked
    git add staged
    rm src/two.c
    changed_are src/one.c staged untracked
    commit
    changed_are
}

@test "with an upstream branch, our commits count, and the upstream's later commits do not" {
    git checkout -qb theirs
    git branch -q --track ours theirs
    echo theirs >src/two.c
    commit
    git checkout -q ours
    echo ours >src/one.c
    commit
    changed_are src/one.c
}

@test "a header brings its own .c file, or else one that includes it" {
    echo edited | tee src/one.h src/inline.h src/unused.h
    changed_are src/inline.h src/one.c src/one.h src/unused.h src/user.c
}

@test "each linter gets only its own changed files, and a finding fails the check" {
    stand_in clang-format
    stand_in clang-tidy
    stand_in make
    stand_in shellcheck 1
    echo edited | tee src/one.h notes.txt
    run -0 check
    says "3 passed, 0 failed, 2 skipped"
    grep -x 'clang-format --dry-run --Werror src/one.c src/one.h' ../calls
    grep -x 'make .*-j[0-9]* .build/src/one.tidied' ../calls
    echo edited >script.sh
    run -1 check
    says $'not ok - shellcheck\n# --external-sources script.sh\n' "3 passed, 1 failed, 2 skipped"
}

@test "a missing linter, tool or clone is a skip with its reason" {
    echo edited >script.sh
    run -0 check
    says "skip shellcheck is not installed" "tests/plain.bats # skip bats is not installed" \
        "1 passed, 0 failed, 3 skipped"
    stand_in bats
    stand_in jq
    rm -rf .git
    run -0 check
    says "lint # skip only git" "tests/picky.bats # skip rare is not installed" "1 passed, 0 failed, 2 skipped"
    grep -x 'bats [^/]* tests/plain.bats' ../calls
}
