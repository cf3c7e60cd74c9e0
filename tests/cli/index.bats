#!/usr/bin/env bats
# A Debian index is believed only as far as a pinned key signed it.

load ../lib/cli

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    new_recipe hello
    new_distro
    sign_distro
}

setup() {
    isolate_fully
    cp -r "$BATS_FILE_TMPDIR"/{specs,www} .
    start_server
    export HPCPKG_SPECS=specs HPCPKG_DISTRO=toy HPCPKG_STACK=hello HPCPKG_MIRROR=debian=$SERVER/toy
    SUITE=www/toy/dists/toy
}

teardown() { stop_server; }

refused() {
    run -2 hpcpkg build --dry-run "$@"
    one_error
    [ ! -e cache/v1/solutions ]
}

@test "a signed index is solved once, and again with --refresh" {
    run -0 hpcpkg build --dry-run
    says "GCC 7.7"
    grep -q InRelease requests
    : >requests
    run -0 hpcpkg build --dry-run
    [ ! -s requests ]
    run -0 hpcpkg build --dry-run --refresh
    grep -q InRelease requests
}

@test "an index that was changed after signing is refused" {
    sed -i 's/^Codename: toy/&\nLabel: changed/' "$SUITE/InRelease"
    refused
    says "bad signature" "changed after it was signed"
    run -1 grep Packages requests
}

@test "an index that a foreign key signed is refused" {
    cp -r "$SUITE" www/toy/dists/bookworm
    refused --distro debian12
    says "bad signature" "none of the pinned keys signed it"
}

@test "an unsigned index is refused" {
    cp "$SUITE/Release" "$SUITE/InRelease"
    refused
    says InRelease
    run -1 grep Packages requests
}

@test "a package list that the signature does not cover is refused" {
    sed -i s/7.7/6.6/ "$SUITE/main/binary-amd64/Packages"
    refused
    says "wrong checksum" Packages
}

@test "another suite's signed index is refused" {
    cp -r "$SUITE" www/toy/dists/other
    sed -i 's/suite: toy/suite: other/' specs/deps/toy.yaml
    refused
    says "describes another suite"
}

@test "a mirror's password or key is used, and neither shown nor kept" {
    for mirror in "${SERVER/\/\////me:hunter2@}/private/toy" "$SERVER/private/toy?key=hunter2"; do
        run -0 hpcpkg build --dry-run --refresh -v --json --mirror "debian=$mirror"
        never_says hunter2
    done
    run -1 grep -r hunter2 cache
}
