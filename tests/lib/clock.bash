# For tests of time limits. The test moves hpcpkg's clock, so the machine's speed does not matter.

# start_on_our_clock ARGUMENT...: hpcpkg in the background, with its output in `messages`.
start_on_our_clock() {
    need_program cc
    cc -shared -fPIC -o skip_hour.so "$PROJECT/tests/fixtures/skip_hour.c"
    LD_PRELOAD=$PWD/skip_hour.so "$PROJECT/hpcpkg" "$@" >messages 2>&1 3>&- &
    CLOCKED=$!
}

# skip_an_hour limited|any: in hpcpkg's wait with a time limit, or in any wait for a program.
skip_an_hour() {
    touch "skip-$1-wait"
    await test ! -e "skip-$1-wait"
}

# clocked_ends_with STATUS
clocked_ends_with() {
    local status=0
    wait "$CLOCKED" || status=$?
    CLOCKED=
    [ "$status" = "$1" ] || { cat messages && false; }
}

# For teardown.
stop_clocked() { [ -z "${CLOCKED-}" ] || { kill "$CLOCKED" && wait "$CLOCKED"; } || true; }
