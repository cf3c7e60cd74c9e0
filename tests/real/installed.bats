#!/usr/bin/env bats
# The installed hpcpkg on the real stack. It must find every step that the checkout has built.

load ../lib/installed

STACK=(build --site restricted --distro debian12 --gpu rocm)
RESULT=debian12/x86_64/mpi-debian-rocm5-2026.12

setup_file() {
    would_run need_debian_archive || return 0
    isolate_real
    hpcpkg "${STACK[@]}" 2>&3 >/dev/null
    export EXPECTED=$HPCPKG_OUT/$RESULT
}

setup() {
    need_debian_archive
    mkdir "$BATS_TEST_TMPDIR/home"
    cd "$BATS_TEST_TMPDIR/home" || return
    export HPCPKG_OUT=$PWD/out
}

teardown() { rm -rf "${BATS_TEST_TMPDIR:?}"/*; }

# runs_the_main_job LAUNCHER...
runs_the_main_job() {
    "$@" hpcpkg "${STACK[@]}" --dry-run --json | jq -e '.builds[0].steps | length > 20 and all(.cached)'
    "$@" hpcpkg "${STACK[@]}" --verify
    passed_as_mpi "out/$RESULT" native
    diff -r "$EXPECTED/packages" "out/$RESULT/packages"
    cmp "$EXPECTED/lock.yaml" "out/$RESULT/lock.yaml"
    cmp "$EXPECTED/sbom.spdx.json" "out/$RESULT/sbom.spdx.json"
}

@test "from its .deb, on a clean Debian, an ordinary user builds and verifies the stack" {
    need_debian_host
    new_deb_node "$BATS_TEST_TMPDIR/node"
    runs_the_main_job user_on_node "$BATS_TEST_TMPDIR/node"
}

@test "the same from a clone of a git URL, compiled there and gone by then" {
    new_clone clone
    make --silent -C clone -j"$(nproc)" CFLAGS=-O0 install PREFIX="$BATS_TEST_TMPDIR/prefix" >/dev/null
    rm -rf clone
    runs_the_main_job user_with_prefix "$BATS_TEST_TMPDIR/prefix"
}

@test "hpcpkg-formats(5) has each key of a real report" {
    local key
    "$PROJECT/hpcpkg" --man formats | sed 's/\\f[BR]//g; s/\\//g' >page
    for key in $(jq -r '[paths | last | strings] | unique[]' "$EXPECTED/report.json"); do
        grep -qw -- "$key" page || { echo "it lacks $key" && false; }
    done
}

@test "the source RPM rebuilds into a package with the same files" {
    [ -n "${ALL-}" ] || skip "it is slow: give ALL=1"
    make_in "$PROJECT" package TO="$PWD/dist"
    # This host's libraries are not rpm's, so it cannot check BuildRequires.
    MAKEFLAGS='' rpmbuild --quiet --nodeps -D "_topdir $PWD/top" -D "_dbpath $PWD/db" \
        -D 'optflags -O0' --rebuild dist/*.src.rpm
    mkdir rebuilt staged
    bsdtar -C rebuilt -xf top/RPMS/*/*.rpm
    bsdtar -C staged -xf dist/*."$(uname -m)".rpm
    diff <(contents staged usr/share) <(contents rebuilt usr/share)
    rebuilt/usr/bin/hpcpkg lint
}
