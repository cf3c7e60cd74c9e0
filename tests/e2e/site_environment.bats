#!/usr/bin/env bats
# What a site brings into the sandbox, and the features of a recipe.
# shellcheck disable=SC2016 # the recipes' scripts expand their variables

load ../lib/recipes
load ../lib/cli

setup() {
    need_debian_archive
    isolate
}

# site <YAML: specs/sites/ours.yaml
site() {
    mkdir -p specs/sites
    { echo "name: ours" && cat; } >specs/sites/ours.yaml
}

# vendor_library FOLDER ANSWER: libvendor.so.1 and its header.
vendor_library() {
    mkdir -p "$1"/{include,lib64}
    echo 'int answer(void);' >"$1/include/vendor.h"
    echo "int answer(void) { return $2; }" |
        cc -x c -fPIC -shared -nostdlib -Wl,-soname,libvendor.so.1 -o "$1/lib64/libvendor.so.1" -
    ln -sf libvendor.so.1 "$1/lib64/libvendor.so"
}

# The stack `user`, whose program prints that library's answer; verify runs it.
user_recipe() {
    scripted user <<'END'
mkdir bin
printf '#include <stdio.h>\n#include <vendor.h>\nint main(void) { printf("%%d\\n", answer()); }' |
    $CC $CPPFLAGS -x c -o bin/user - $LDFLAGS -lvendor
END
    mkdir -p specs/checks
    echo 'checks: {answer: {commands: [[user]], prints: ["^42$"]}}' >specs/checks/user.yaml
}

@test "a mount is seen, read-only, by the build and by verify, and is part of the key and the report" {
    vendor_library vendor 42
    user_recipe
    run -2 build user
    site <<<'mounts: [{path: /opt/vendor/1.0, from: ../../vendor}]'
    run -0 build user --site ours --verify
    says "It was built with /opt/vendor/1.0, which no package installs" "Verify passed"
    jq -e '.mounts[0].path == "/opt/vendor/1.0"' "$(result user-cpu)/report.json"
    touch vendor/include/more.h
    run -0 build user --site ours --dry-run
    says "the mount /opt/vendor/1.0 changed"
    run -1 build user --lock "$(result user-cpu)/lock.yaml" --site none
    says "the site's mounts"
    scripted writer <<<'touch /opt/vendor/1.0/written'
    run -2 build writer --site ours
    says "Read-only file system"
}

@test "a mount that is missing or hides the root, and a compiler that is not there, are refused" {
    user_recipe
    site <<<'mounts: [/opt/absent]'
    run -1 build user --site ours
    says "ours.yaml:2: there is no folder /opt/absent to mount"
    site <<<'mounts: [/usr]'
    run -1 build user --site ours
    says "would hide the root's own files"
    site <<<'compiler: {name: aocc, cc: /opt/aocc/bin/clang, cxx: /opt/aocc/bin/clang++}'
    run -1 build user --site ours
    says "the build root has no /opt/aocc/bin/clang"
    site <<<'packages: [libxpmem-devel]'
    run -1 build user --site ours "${ROCKY[@]}"
    says "a portable root cannot use those"
}

@test "a mounted compiler builds, decides conditions, and its module is loaded first" {
    mkdir -p toolset/bin
    printf '#!/bin/sh\nexec gcc -DTOOLSET=99 "$@"\n' >toolset/bin/cc
    chmod +x toolset/bin/cc
    site <<'END'
mounts: [{path: /opt/toolset, from: ../../toolset}]
distros:
  "debian*":
    compiler: {name: gcc, version: "99.1", cc: /opt/toolset/bin/cc, cxx: /opt/toolset/bin/cc, module: toolset/99}
compiler: {name: other, cc: /absent, cxx: /absent}
END
    scripted tool 'when: {"gcc>=99 and compiler=gcc": {flags: [NEW=yes]}}' \
        <<<'put share/seen "$NEW $(echo TOOLSET | $CC -E -P -)"'
    run -0 build tool --site ours --verify
    says "gcc 99.1" "Verify passed"
    unpack_debs "$(result tool-cpu)" node
    same "$(cat node/opt/hpc/cpu/tool/1.0/share/seen)" "yes 99"
    grep -q 'depends_on("toolset/99")' node/opt/hpc/modulefiles/tool-cpu/1.0.lua
    jq -e '.compiler | .version == "99.1" and .module == "toolset/99"' "$(result tool-cpu)/report.json"
}

# vendor_repository: signed, in ./ofed. It has libvendor, and a `file` that is older than Debian's.
vendor_repository() {
    local name home arch
    arch=$(dpkg --print-architecture)
    mkdir -p ofed {libvendor,file}/DEBIAN libvendor/usr/lib file/usr/share
    vendor_library vendor 42
    cp -r vendor/include libvendor/usr/
    cp -P vendor/lib64/* libvendor/usr/lib/
    touch file/usr/share/from-the-vendor
    for name in libvendor file; do
        printf 'Package: %s\nVersion: 0.1\nArchitecture: %s\nMaintainer: Vendor\nDescription: Stand-in\n' \
            "$name" "$arch" >"$name/DEBIAN/control"
        dpkg-deb --root-owner-group --build "$name" ofed >/dev/null
    done
    (cd ofed && dpkg-scanpackages . >Packages 2>/dev/null)
    printf 'SHA256:\n %s %s Packages\n' "$(sum_of ofed/Packages)" "$(stat -c %s ofed/Packages)" >ofed/Release
    home=$(mktemp -d)
    local gpg=(gpg --homedir "$home" --batch --quiet)
    "${gpg[@]}" --passphrase '' --quick-generate-key vendor@example.org ed25519 sign never
    "${gpg[@]}" --armor --export >vendor.asc
    "${gpg[@]}" --clearsign --output ofed/{InRelease,Release}
    gpgconf --homedir "$home" --kill gpg-agent
    rm -rf "$home"
}

@test "a vendor's repository is checked by its key, wins by its priority, and serves verify too" {
    vendor_repository
    # Its roots are of no use to another test.
    rm "$HPCPKG_CACHE"/v1/{roots,solutions}
    user_recipe
    local repo="url: \"file://$PWD/ofed\", flat: true, priority: 10"
    site <<<"repos: {ofed: {$repo, keys: [ubuntu-archive-2018.asc]}}"
    run -2 build user --site ours --dry-run
    says ofed signature
    site <<<"repos: {ofed: {$repo, keys: [../../vendor.asc]}}
packages: [libvendor]"
    run -0 build user --site ours --verify
    says "Verify passed"
    local folder
    folder=$(result user-cpu)
    [ -e "$HPCPKG_CACHE/v1/roots/$(jq -r .root.key "$folder/report.json")/tree/usr/share/from-the-vendor" ]
    jq -e '."site-repositories" | map([.name, .priority]) == [["ofed", 10]]' "$folder/report.json"
    dpkg-deb --field "$folder"/packages/hpc-user-cpu-1.0_* Depends | grep -q libvendor
}

@test "a feature that is asked for and not found fails the build" {
    scripted feat 'flags: [FAST=no, SAFE=no]
features: {fast: Faster, safe: Safer}
when:
  fast: {drop-flags: [FAST=*], flags: [FAST=yes], expect-in: {share/config: [FAST yes]}}
  safe: {expect: [lib/safe.so], expect-in: {share/config: SAFE yes}}' <<<'put share/config "FAST $FAST SAFE $SAFE"'
    run -0 --separate-stderr build feat --with fast --json
    json '.builds[0] | .with == ["fast"] and .components[0].flags == ["SAFE=no", "FAST=yes"]'
    run -3 build feat --with fast --with safe
    says "feat has no lib/safe.so" "feat has no 'SAFE yes' in share/config"
    run -1 build feat --with fats
    says "Did you mean 'fast'?"
    HPCPKG_WITH=lustre run -0 build feat
    says "HPCPKG_WITH: no component of this build has the feature 'lustre'"
}

# toy COMMAND OPTION...: for the distro of new_distro, in which nothing can be built.
toy() { hpcpkg "$1" --specs specs --stack hello --distro toy --allow-unsigned debian "${@:2}"; }

@test "a mount may cover neither the root's libraries nor a component's prefix" {
    new_recipe hello
    new_distro
    site <<<'mounts: [{path: /lib64, from: .}]'
    run -1 toy build --dry-run --site ours
    says "would hide the root's own files"
    stack hello 'hello: {version: "1.0", prefix: /opt/vendor/hello}'
    site <<<'mounts: [{path: /opt/vendor, from: .}]'
    run -1 toy build --dry-run --site ours
    says "a mount at /opt/vendor would hide what is built for /opt/vendor/hello"
}

@test "sites that extend others add up their mounts and packages, and keep their paths and compilers apart" {
    isolate_fully
    new_recipe hello
    new_distro
    sign_distro
    mkdir -p far/sites/vendor near
    cp specs/deps/keys/toy.asc far/sites/vendor.asc
    touch far/sites/fix.patch
    local ofed="url: \"file://$PWD/www/toy\", suite: toy, components: [main]"
    cat >far/sites/base.yaml <<END
name: base
repos: {ofed: {$ofed, keys: [./vendor.asc]}}
components: {hello: {patches: [fix.patch]}}
mounts: [{path: /opt/far, from: vendor}]
compiler: {name: aocc, version: "4.2", cc: /a/cc, cxx: /a/c++, fc: /a/flang, module: aocc/4.2}
distros: {toy: {packages: [first]}}
END
    site <<END
extends: [base]
repos: {ofed: {$ofed, priority: 10}}
components: {hello: {flags: [A=1]}}
mounts: [{path: /opt/near, from: ../../near}]
compiler: {name: clang, cc: /b/cc, cxx: /b/c++}
distros: {toy: {packages: [second]}}
END
    run -0 toy deps --specs far --site ours --json -q
    json '.packages | contains(["first", "second"])'
    sed -i /^distros/d far/sites/base.yaml specs/sites/ours.yaml
    run -0 toy build --dry-run --specs far --site ours --json -q
    json '.builds[0] | (.mounts | map(.path)) == ["/opt/far", "/opt/near"] and
        .compiler.name == "clang" and (.compiler | [.version, .fc, .module]) == [null, "/usr/bin/gfortran", null]'
}

@test "a site's repository may name the architecture, and its password stays out of the report" {
    isolate_fully
    new_recipe hello
    new_distro
    cp -r www/toy "www/$(uname -m)"
    start_server
    site <<<"repos: {ofed: {url: \"${SERVER/:\/\//://user:secret@}/{{arch}}\", suite: toy, components: [main], allow-unsigned: true}}"
    run toy build --dry-run --site ours --json
    stop_server
    [ "$status" = 0 ]
    says "/$(uname -m)\""
    never_says secret
}

@test "a lock that was solved without a site's repository, or without nvcc, is refused" {
    new_recipe hello
    run -0 build hello
    cp out/*/*/*/lock.yaml .
    site <<<'repos: {ofed: {url: "file:///absent", flat: true, allow-unsigned: true}}'
    run -1 build hello --lock lock.yaml --site ours --dry-run
    says "the site, for its repositories (--site): lock.yaml has none"
    sed -i 's/needs: \[cc\]/needs: [cc, nvcc]/' specs/hello.yaml
    local runtime
    runtime="{name: cuda-cudart, version: '12.9', build: h0, repo: conda-forge, path: a.conda, sha256: $(sum_of lock.yaml)}"
    sed -i "s/^sdks:.*/sdks: {cuda: {from: conda-forge, release: '12.9', packages: [$runtime]}}/" lock.yaml
    run -1 build hello --lock lock.yaml --dry-run
    says "the SDK's compiler: lock.yaml has none, but this build has cuda-nvcc-impl"
}

@test "a bundle names a site's mounts, which only the building host has, and does not build without the site" {
    new_recipe hello
    printf 'name: ours\nmounts: [{path: /opt/vendor, from: vendor}]\n' >ours.yaml
    run -0 hpcpkg fetch --specs specs --stack hello --distro debian12 --site ./ours.yaml --to bundle
    run -1 hpcpkg build --specs specs --bundle bundle --site none --dry-run
    says "the site's mounts (--site)" "has /opt/vendor, but this build has none"
    mkdir vendor
    run -0 hpcpkg build --specs specs --bundle bundle --site ./ours.yaml --dry-run
    run -0 hpcpkg build --specs specs --lock bundle/locks/*.yaml --site ./ours.yaml --dry-run
}
