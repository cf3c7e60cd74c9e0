#!/usr/bin/env bats
# Getting sources: from a server that misbehaves, from a mirror, and from the user.

load ../lib/cli

setup_file() {
    need_debian_archive
    isolate "$BATS_FILE_TMPDIR"
    new_recipe hello
    hpcpkg build -q --specs specs --stack hello --distro debian12
    hpcpkg build -q --distro debian12 --dry-run
}

setup() {
    isolate
    # With the root made, each test can have downloads of its own.
    rm cache/v1/downloads
    start_server
    new_recipe hello "$SERVER/hello-1.0.tar.gz"
    SUM=$(sum_of www/hello-1.0.tar.gz)
    export HPCPKG_SPECS=specs HPCPKG_DISTRO=debian12
}

teardown() { stop_server; }

# The bound is for a hang, not for speed.
build() { timeout 120 "$PROGRAM" build --stack hello "$@"; }

# Stops at the first step after the downloads, which is quicker than packing.
fetches() {
    echo 'prepare: [["false"]]' >>specs/hello.yaml
    run -2 build "$@"
    says "false ended with status 1"
    cmp www/hello-1.0.tar.gz "cache/v1/downloads/$SUM"
    run -1 compgen -G 'cache/v1/downloads/*.part'
}

fails_cleanly() {
    run -2 build "$@"
    one_error
    [ ! -e out ]
    [ -z "$(ls cache/v1/downloads)" ]
}

requests_are() { diff <(printf '%s\n' "$@") requests; }

from() { echo "--mirror=hello=$SERVER/$1"; }

@test "a source is downloaded once" {
    run -0 build
    run -0 build
    requests_are /hello-1.0.tar.gz
    grep -q "$SUM" out/debian12/*/hello-cpu-1/lock.yaml
}

@test "downloads run side by side, each from its own mirror" {
    new_recipe world "$SERVER/world-1.0.tar.gz"
    mkdir www/other
    mv www/world-1.0.tar.gz www/other
    sed -i 's/{hello/{world: "1.0", hello/' specs/stacks/hello.yaml
    fetches "$(from paired)" --mirror "world=$SERVER/paired/other/"
    [ "$(wc -l <requests)" = 2 ]
}

@test "a download that is cut goes on from there" {
    fetches "$(from cut)"
    requests_are /cut/hello-1.0.tar.gz{,' bytes=100-'}
}

@test "it starts over when the server cannot resume" {
    fetches "$(from rangeless)"
    requests_are /rangeless/hello-1.0.tar.gz{,' bytes=100-',}
}

@test "it starts over when what was left is not the start of this file" {
    mkdir cache/v1/downloads
    printf junk >"cache/v1/downloads/$SUM.part"
    fetches
    requests_are /hello-1.0.tar.gz{' bytes=4-',}
}

@test "it starts over when what was left is longer than the file" {
    mkdir cache/v1/downloads
    head -c 9999 /dev/zero >"cache/v1/downloads/$SUM.part"
    fetches
    requests_are /hello-1.0.tar.gz{' bytes=9999-',}
}

@test "an interrupted download goes on in the next run" {
    "$PROGRAM" build --stack hello "$(from stalled)" 3>&- &
    local pid=$! ended=0
    await test -s "cache/v1/downloads/$SUM.part"
    kill "$pid"
    wait "$pid" || ended=$?
    [ "$ended" = 143 ]
    fetches "$(from stalled)"
    requests_are /stalled/hello-1.0.tar.gz{,' bytes=100-'}
}

@test "a busy server is asked again" {
    fetches "$(from busy)"
    requests_are /busy/hello-1.0.tar.gz{,,}
}

@test "redirections are followed" {
    fetches "$(from moved/moved)"
    requests_are {/moved/moved,/moved,}/hello-1.0.tar.gz
}

@test "a download that is cut again and again goes on for as long as it gains" {
    fetches "$(from frayed)"
    [ "$(wc -l <requests)" -gt 5 ]
}

@test "one that is always cut and cannot resume is given up" {
    run -2 build "$(from hopeless)"
    one_error
    says "cannot reach $SERVER/hopeless/hello-1.0.tar.gz"
    [ "$(grep -vc bytes= requests)" = 5 ]
}

@test "one that is cut without a sign is caught by its checksum" {
    fails_cleanly "$(from unmeasured)"
    says "wrong checksum"
    never_says "web page"
}

@test "a download that stalls halfway is dropped, and goes on from there" {
    fetches "$(from stalled)"
    requests_are /stalled/hello-1.0.tar.gz{,' bytes=100-'}
}

@test "a 429 is waited out for as long as it asks, unless that is too long" {
    fails_cleanly "$(from limited/3600)"
    says 429 "tried again in 3600 s"
    fetches "$(from limited/2)"
    requests_are /limited/{3600,2,2}/hello-1.0.tar.gz
}

@test "a server that keeps failing is given up, with its status" {
    fails_cleanly "$(from broken/502)"
    says 502 "--source hello=PATH"
    requests_are /broken/502/hello-1.0.tar.gz{,,,,}
}

@test "a redirection in a circle, or to a local file, is refused" {
    fails_cleanly "$(from circle)"
    says redirects
    echo "file://$PWD/www" >www/away
    fails_cleanly "$(from away)"
    says '"file"'
}

@test "a web page with status 200 is called so, also in answer to a range" {
    mkdir cache/v1/downloads
    head -c 10 www/hello-1.0.tar.gz >"cache/v1/downloads/$SUM.part"
    fails_cleanly "$(from portal)"
    says "wrong checksum" "sent a web page"
    fetches
}

@test "a web page in place of a repository's metadata is refused, and not kept" {
    rm cache/v1/solutions
    new_distro
    sign_distro
    run -2 build --distro toy --dry-run --mirror "debian=$SERVER/portal"
    one_error
    says InRelease
    run -1 grep -r "Please log in" cache
}

@test "http_proxy is used" {
    http_proxy=$SERVER no_proxy='' NO_PROXY='' fetches --mirror "hello=$CLOSED"
    requests_are "$CLOSED/hello-1.0.tar.gz"
}

@test "a mirror may be a folder, with a space in its name" {
    cp -r www 'my mirror'
    fetches --mirror "hello=file://$PWD/my mirror"
    [ ! -s requests ]
}

@test "other bytes are neither used nor kept" {
    echo '<html>Please log in</html>' >www/hello-1.0.tar.gz
    fails_cleanly
    says "wrong checksum for $SERVER/hello-1.0.tar.gz" "expected $SUM"
    never_says "hello source"
}

@test "a 404 is not asked for again, and says how to bring the file" {
    rm www/hello-1.0.tar.gz
    fails_cleanly
    says "cannot fetch $SERVER/hello-1.0.tar.gz" 404 "--source hello=PATH"
    requests_are /hello-1.0.tar.gz
}

@test "a password or a key in a URL is in no output, log, lock, report or package" {
    sed -i "s|url: .*|url: ${SERVER/\/\////me:hunter2@}/private/hello-1.0.tar.gz?key=hunter2|" \
        specs/hello.yaml
    run -0 build -v
    never_says hunter2
    run -0 build --json
    says "$SERVER/private/hello-1.0.tar.gz"
    never_says hunter2
    run -0 build --dry-run
    never_says hunter2
    mkdir unpacked
    for package in out/*/*/*/packages/*.deb; do
        dpkg-deb --raw-extract "$package" "unpacked/${package##*/}"
    done
    run -1 grep -r hunter2 out cache unpacked
}

@test "a refused login says so, without the password" {
    for login in me:hunter3 me:hun/ter3; do
        fails_cleanly -v --json --mirror "hello=${SERVER/\/\////$login@}/private"
        never_says ter3
    done
    fails_cleanly "$(from private)"
    says 401 .netrc
}

@test "a login may come from ~/.netrc" {
    echo 'machine 127.0.0.1 login me password hunter2' >.netrc
    HOME=$PWD fetches "$(from private)"
}

@test "--source and --source-dir take an archive" {
    cp www/hello-1.0.tar.gz 'any name'
    run -0 build --source 'hello=any name'
    run -0 --separate-stderr build --source-dir www --json
    json ".builds[0].components[0].source.path == \"$PWD/www/hello-1.0.tar.gz\""
    [ ! -s requests ]
}

@test "--source and --source-dir take a folder, leave it as it is, and see a change" {
    printf '\ttouch built-here\n' >>hello-1.0/Makefile
    run -0 build --source hello=hello-1.0
    says "no checksum covers"
    [ ! -e hello-1.0/built-here ]
    echo changed >hello-1.0/LICENSE
    run -0 build --source-dir .
    dpkg-deb --extract out/*/*/*/packages/hpc-hello-cpu-1.0_*.deb node
    grep -qx changed node/opt/hpc/cpu/hello/1.0/share/hello.txt
    [ ! -s requests ]
}

@test "what --source-dir lacks is downloaded, with a note" {
    mkdir empty
    run -0 build --source-dir empty
    says "empty holds neither hello-1.0.tar.gz"
    requests_are /hello-1.0.tar.gz
}

@test "the default stack asks for its two archives, and refuses other bytes" {
    echo other | tee www/ucx-1.20.0.tar.gz >www/openmpi-5.0.9.tar.bz2
    run -2 hpcpkg build --mirror "ucx=$SERVER/paired" --mirror "openmpi=$SERVER/paired"
    says "wrong checksum for $SERVER/paired/ucx-1.20.0.tar.gz" \
        "expected 7c8a6093cada179aa1d851b83625e3b25ed5658966e309de5118c27a038c7ef9"
    diff <(printf '/paired/%s\n' openmpi-5.0.9.tar.bz2 ucx-1.20.0.tar.gz) <(sort requests)
    [ -z "$(ls cache/v1/downloads)" ]
    [ ! -e out ]
    run -1 hpcpkg build --source openmpi=www/openmpi-5.0.9.tar.bz2 --mirror "ucx=$SERVER"
    says "expected dfb72762531170847af3e4a0f21d77d7b23cf36f67ce7ce9033659273677d80b"
}
