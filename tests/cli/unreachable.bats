#!/usr/bin/env bats
# When upstream or a mirror cannot be reached, the error gives a command that works.

load ../lib/cli

setup_file() {
    need_debian_archive
    isolate "$BATS_FILE_TMPDIR"
    new_recipe hello
    hpcpkg build -q --dry-run --distro debian12 --specs specs --stack hello
    for stack in mpi mpi-debian; do
        hpcpkg build -q --dry-run --distro debian12 --gpu rocm --stack "$stack"
    done
}

setup() {
    isolate
    # With all solved, waiting for a server need not hold up other runs' downloads.
    rm cache/v1/downloads
    start_server
}

teardown() { stop_server; }

# The bound is for a hang, not for speed.
build() { timeout 120 "$PROGRAM" build "$@"; }

# suggests WORDS: the last error gave this command, which is then run as a dry run.
suggests() {
    local command
    one_error
    [ ! -e out ]
    command=$(grep -e '--site restricted' <<<"$output")
    [ "$command" = "    $PROGRAM build $1" ]
    run -0 --separate-stderr sh -c "$command --dry-run --json"
    json '.builds[0] | .stack == "mpi-debian" and
        all(.components[:2][]; .source.url | startswith("apt://"))'
}

@test "upstream refuses the connection" {
    run -2 build --distro debian12 --gpu rocm -j2 --out 'my out' --stack mpi --set ucx=1.20.1 \
        --mirror "ucx=$CLOSED" --mirror "openmpi=$CLOSED"
    says "cannot reach $CLOSED/" "this builds the stack mpi-debian"
    suggests "--distro debian12 --gpu rocm --jobs 2 --out 'my out' --site restricted"
}

@test "upstream and the target's mirror accept, and never answer" {
    build --distro debian12 --mirror "debian=$SERVER/silent" >mirror.log 2>&1 3>&- &
    local pid=$! ended=0
    run -2 build --distro debian12 --mirror "ucx=$SERVER/silent" --mirror "openmpi=$SERVER/silent"
    says "cannot reach $SERVER/silent/" "does not answer"
    suggests "--distro debian12 --site restricted"
    wait "$pid" || ended=$?
    [ "$ended" = 2 ]
    grep -q "InRelease: the server does not answer" mirror.log
    grep -q "build --distro debian12 --site restricted$" mirror.log
    # Such a wait is not repeated.
    [ -z "$(sort requests | uniq -d)" ]
}

@test "Debian's mirror refuses the connection" {
    run -2 build --distro debian12 --mirror "debian=$CLOSED/debian/"
    says "cannot reach $CLOSED/debian/" "--mirror debian=URL"
    suggests "--distro debian12 --site restricted"
}

@test "Rocky's mirror refuses the connection; a Debian mirror that was named stays" {
    need_program micromamba
    rm -r cache
    isolate
    run -2 build --distro rocky9 --root native --mirror "rocky=$CLOSED" --mirror debian=apt://debian
    suggests "--distro rocky9 --mirror debian=apt://debian --site restricted"
    json '.builds[0].root.kind == "portable"'
}

@test "the command outranks a stack in the config, and names what it cannot outrank" {
    printf 'stack: mpi\nmirror: [ucx=%s, openmpi=%s]\n' "$CLOSED" "$CLOSED" >hpcpkg.yaml
    run -2 build --distro debian12
    says "First remove hpcpkg.yaml:2: mirror"
    suggests "--distro debian12 --site restricted --stack mpi-debian"
}

@test "the site is not suggested where it would not help" {
    new_recipe hello "$CLOSED/hello-1.0.tar.gz"
    run -2 build --distro debian12 --specs specs --stack hello
    says "cannot reach" "--source hello=PATH"
    never_says --site
    run -2 build --distro debian12 --mirror "ucx=$SERVER" --mirror "openmpi=$SERVER"
    says 404
    never_says --site
    run -2 build --distro debian12 --site restricted --mirror "debian=$CLOSED"
    never_says --site
    run -2 build --distro debian12 --mirror debian=apt://absent
    says "apt knows no absent archive"
    never_says --site
}
