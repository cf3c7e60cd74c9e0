#!/usr/bin/env bats
# Only what has passed verify is published, and a failure is not lost.
# shellcheck disable=SC2016,SC2119,SC2120 # the node's shell expands these; run passes verify's options

load ../lib/recipes
load ../lib/cli

setup() {
    need_debian_archive
    isolate
    unset HPCPKG_NO_VERIFY
    export HPCPKG_VERIFY_ROOT=build
    scripted tool <<<'put share/word good'
    mkdir specs/checks
    RESULT=$PWD/out/debian12/$(uname -m)/tool-cpu-2026.12
}

teardown() {
    stop_server
    rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

checks() { cat >specs/checks/tool.yaml; }

# wants WORD: a check of the installed file.
wants() { checks <<<"checks: {word: {commands: [[grep, -x, $1, '{{prefix}}/share/word']]}}"; }

verify() { hpcpkg verify "$RESULT" --specs specs "$@"; }

publish() { hpcpkg publish "$RESULT" --specs specs --repo repo --unsigned "$@"; }

@test "a build without a verdict is verified once, and then published" {
    wants good
    build tool
    run -0 publish --dry-run
    says "Would verify" "Would publish"
    [ ! -e "$RESULT/verify" ]
    [ ! -e repo ]
    run -0 --separate-stderr publish --json
    json '.added | length == 1'
    jq -e '.verdict == "passed"' "$RESULT/verify/verify.json"
    run -0 publish --repo other
    never_says "Verify passed"

    # What is there already needs no verdict.
    rm -r "$RESULT/verify"
    run -0 publish
    says "Already there"
    [ ! -e "$RESULT/verify" ]

    # A verdict is for the packages that were tried.
    verify
    cp -r "$RESULT/verify" passed
    scripted tool <<<'put share/word bad'
    build tool
    cp -r passed "$RESULT/verify"
    cp repo/hpcpkg.ledger ledger
    run -3 publish
    says "has failed verify: tool/word"
    cmp ledger repo/hpcpkg.ledger
}

@test "a failure keeps every build of the command out, through a rebuild and a new release" {
    wants other
    scripted fine <<<'put share/word fine'
    echo 'checks: {runs: {commands: [["true"]]}}' >specs/checks/fine.yaml
    build fine
    build tool
    run -3 publish "$(result fine-cpu)"
    says "has failed verify: tool/word"
    never_says --no-verify
    build tool
    run -3 publish
    says "hpcpkg verify $RESULT"
    never_says --no-verify "Verify failed"
    build tool --release 2
    run -3 publish
    says "Verify failed"
    [ ! -e repo ]

    wants good
    verify
    publish
}

@test "--no-verify overrules a failure; as a setting it only leaves the verify out" {
    wants other
    build tool
    HPCPKG_NO_VERIFY=true publish
    [ ! -e "$RESULT/verify" ]
    run -3 verify
    HPCPKG_NO_VERIFY=true run -3 publish --repo other
    run -0 publish --repo other --no-verify
    says "has not passed verify" Published
    jq -e '.verdict == "failed"' "$RESULT/verify/verify.json"
}

@test "what cannot be verified is not published, and neither is a damaged verdict taken for none" {
    wants good
    build tool
    run -1 hpcpkg publish "$RESULT" --repo repo --unsigned
    says "Give the --specs" --no-verify
    checks <<<'checks: {}'
    run -2 publish
    says "nothing of $RESULT can be checked"
    mkdir "$RESULT/verify"
    echo '{"verdict": "fai' >"$RESULT/verify/verify.json"
    run -1 publish
    says "verify.json is damaged"
    [ ! -e repo ]
}

@test "a verify that tries less does not clear a failure" {
    checks <<'END'
launcher: [env]
checks: {flaky: {commands: [["{{launcher}}", sh, -c, 'test -z "$BAD"']]}}
END
    build tool
    run -3 verify --repeat 2 --launcher-args "" --launcher-args BAD=1
    run -3 verify
    says "Verify it again with --repeat 2 --launcher-args BAD=1."
    build tool --release 2
    run -3 publish
    says "would try less"

    local again=(--repeat 2 --launcher-args BAD=1)
    checks <<<'{launcher: [env], checks: {flaky: {commands: [[sh, -c, "exit 77"]]}}}'
    run -3 verify "${again[@]}"
    says "it failed in the last verify, and is now skipped"
    checks <<<'{launcher: [env], checks: {flaky: {commands: [["true"]]}}}'
    build tool --release 3
    publish "${again[@]}"
}

@test "a failure outlasts the end of its own verify, and of the next" {
    local signal
    wants good
    build tool
    verify
    for signal in KILL:false TERM:true; do
        checks <<<"checks: {word: {commands: [['${signal#*:}']]}, waits: {commands: [[sleep, 600.$$]]}}"
        "$PROGRAM" verify "$RESULT" --specs specs 3>&- &
        await pgrep -f "^sleep 600.$$"
        kill "-${signal%:*}" $!
        wait $! || true
        await eval "! pgrep -f '^sleep 600.$$'"
        run -3 publish
        says "has failed verify"
        grep -q "^failed" "$RESULT/verify/round-1/tool-word.log"
    done
    wants good
    verify
    publish
}

@test "the verdict on a read-only result is kept in the cache" {
    wants other
    build tool
    # shellcheck disable=SC2317 # publish and verify call it
    hpcpkg() { bwrap --dev-bind / / --ro-bind "$RESULT" "$RESULT" "$PROGRAM" "$@"; }
    run -3 publish
    wants good
    run -3 publish
    says "$HPCPKG_CACHE/v1/verdicts/"
    verify
    run -0 publish
    never_says "Verify passed"
}

@test "--packages-only uploads nothing before a verify has passed" {
    local port
    wants other
    build tool
    mkfifo answer
    python3 "$PROJECT/tests/lib/depot.py" >answer 2>depot.log 3>&- &
    # shellcheck disable=SC2034 # for stop_server
    SERVER_PID=$!
    read -r port <answer
    export HPCPKG_REPO_USER=deploy HPCPKG_REPO_PASSWORD=secret
    local options=(--packages-only --repo "http://127.0.0.1:$port/artifactory/debian")
    run -3 publish "${options[@]}"
    run -1 grep ^PUT requests
    wants good
    rm -r "$RESULT/verify"
    run -0 publish "${options[@]}"
    says "Verify passed"
    grep -q ^PUT requests
}
