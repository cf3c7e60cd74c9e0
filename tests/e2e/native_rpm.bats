#!/usr/bin/env bats
# Native roots and SDKs from rpm repositories: the shipped rocky9, against stand-in mirrors.
# shellcheck disable=SC2030,SC2031 # each test sets launcher for itself

load ../lib/common.bash
load ../lib/rpm_repos.bash

setup_file() {
    export GNUPGHOME=$BATS_FILE_TMPDIR/gpg
    mkdir -m 700 "$GNUPGHOME"
    mkdir "$BATS_FILE_TMPDIR/made"
    cd "$BATS_FILE_TMPDIR/made" || return
    if command -v createrepo_c && command -v rpmsign; then
        make_stand_ins 3>&-
    fi
}

teardown_file() {
    gpgconf --kill gpg-agent
}

setup() {
    need_program createrepo_c
    need_program rpmsign
    isolate
    # A root that another test has made would not be checked again.
    rm -r "$HPCPKG_CACHE"
    cp -r "$BATS_FILE_TMPDIR"/made/{amd,probe,rocky,specs} .
    mirrors=(--mirror "rocky=file://$PWD/rocky" --mirror "amd=file://$PWD/amd")
    launcher=()
}

teardown() {
    [ -z "${server:-}" ] || kill "$server"
}

build() {
    # shellcheck disable=SC2153 # common.bash sets it
    "${launcher[@]}" "$PROGRAM" build --distro rocky9 --specs specs --stack probe \
        --source probe=probe "${mirrors[@]}" "$@"
}

# Sets `url` and `server`.
serve() {
    local port
    mkfifo ready
    python3 "$RPM_FIXTURES/serve.py" >ready 2>requests 3>&- &
    server=$!
    read -r port <ready
    url=http://127.0.0.1:$port
    export no_proxy=127.0.0.1
}

# reindex KEY FOLDER
reindex() {
    index "$2"
    sign_index "$1" "$2"
}

package() {
    echo out/rocky9/x86_64/*/packages/"$1"-1.0-1.el9.x86_64.rpm
}

nothing_was_unpacked() {
    [ -z "$(find "$HPCPKG_CACHE" -path "*/$1/*")" ]
}

root_tree() {
    echo "$HPCPKG_CACHE"/v1/roots/*/tree
}

# Real metadata. Its BaseOS is years older than its AppStream, whose gcc it cannot satisfy.
mirror_stream9() {
    need_distro_data repodata/cs9-appstream
    rm -r "$BASEOS" "$APPSTREAM"
    cp -r --no-preserve=mode "$DISTRO_DATA/repodata/cs9-baseos" "$BASEOS"
    cp -r --no-preserve=mode "$DISTRO_DATA/repodata/cs9-appstream" "$APPSTREAM"
    sign_index distro "$BASEOS"
    sign_index distro "$APPSTREAM"
}

@test "a recipe builds in a root of rpms, and its GPU package needs the SDK's" {
    run -0 build --gpu rocm
    says "the repository rocm does not sign its metadata" "%post(make-" "%post(words-"
    run -0 bsdtar -xOf "$(package hpc-probe-rocm6-1.0)" '*/share/note'
    says "made by a scriptlet" "made by a trigger"
    run -0 rpm --dbpath "$PWD/db" -qpR "$(package hpc-probe-rocm6-1.0)"
    says "libc.so.6()(64bit)"
    never_says hip
    run -0 rpm --dbpath "$PWD/db" -qpR "$(package hpc-probe-rocm6-1.0-gpu)"
    says "(hip-runtime-amd = 6.4.3.60403 or hip-runtime-amd6.4.3 or"
    never_says devel

    run -0 cat out/rocky9/x86_64/*/lock.yaml
    says words.rpm
    never_says module+el9
    run -0 grep -A1 libc.so.6 "$HPCPKG_CACHE"/v1/roots/*/abi.yaml
    says glibc

    rm -r rocky amd
    run -0 build --gpu rocm
}

@test "a user without privileges gets a root without setgid files, and can remove it" {
    [ "$UID" != 0 ] || launcher=(unshare --map-user=1000 --map-group=1000)
    run -0 build
    [ -e "$(package hpc-probe-cpu-1.0)" ]
    [ "$(stat -c %a "$HPCPKG_CACHE"/v1/roots/*/tree/usr/bin/write)" = 755 ]
    "${launcher[@]}" rm -rf "$HPCPKG_CACHE"
}

@test "scriptlets make users and alternatives, and files of unknown users and devices do no harm" {
    run -0 build
    cd "$(root_tree)"
    grep ^words: etc/passwd etc/group
    [ -d var/words ]
    [ "$(readlink usr/bin/strip)" = /etc/alternatives/strip ]
    [ -f var/jail/lock ]
    [ ! -e var/jail/null ]
}

@test "a file under /lib64 lands in /usr, also when its package comes first" {
    add_package patch "$BASEOS" <<'END'
Provides: first
%install
install -D /dev/null %{buildroot}/lib64/early
%files
/lib64/early
END
    sed 's/^%part filesystem/& first/' "$RPM_FIXTURES/distro.spec" >distro.spec
    build_rpms distro.spec remade -D "parts $BATS_FILE_TMPDIR/made/parts-distro"
    mv remade/filesystem.rpm "$BASEOS"
    sign_rpms distro "$BASEOS/filesystem.rpm"
    reindex distro "$BASEOS"
    run -0 build
    [[ $(grep -E '^(filesystem|patch)-' "$(root_tree)/../log") == patch*filesystem* ]]
    [ -L "$(root_tree)/lib64" ]
    [ -f "$(root_tree)/usr/lib64/early" ]
}

@test "the root's database is the lock, though a scriptlet puts a link in its place, as SUSE's does" {
    add_package patch "$BASEOS" <<'END'
%posttrans -p <lua>
os.rename("/var/lib/rpm", "/var/lib/rpm.old")
assert(posix.symlink("../../usr/lib/sysimage/rpm", "/var/lib/rpm"))
%files
END
    run -0 build
    run -0 rpm --dbpath "$(root_tree)/var/lib/rpm" --query --all --queryformat '%{NAME}.rpm\n'
    [ "$(sort <<<"$output")" = "$(grep -o '[a-z-]*\.rpm' out/rocky9/x86_64/*/lock.yaml | sort)" ]
}

@test "a package whose %pre fails is named, and no root is kept" {
    add_package patch "$BASEOS" <<'END'
%pre -p <lua>
error("kernel too old")
%files
END
    run -2 build
    says "rpm did not install patch-1-1.el9.x86_64" "kernel too old" "--root portable"
    nothing_was_unpacked roots
}

@test "a CPU that the target's glibc refuses is named" {
    add_package patch "$BASEOS" <<'END'
%posttrans
echo "Fatal glibc error: CPU does not support x86-64-v3" >&2
exit 127
%files
END
    run -1 build
    says "this host's CPU lacks x86-64-v3" "--root portable"
}

@test "a host rpm that is too old, or lacks a feature, is named" {
    printf 'Requires: rpmlib(PayloadIsNovel) <= 9\n%%files\n' | add_package patch "$BASEOS"
    run -1 build
    says "this host's rpm lacks rpmlib(PayloadIsNovel)" "--root portable"
    sed -i 's/^rpm: .*/rpm: "99"/' specs/deps/families/el9.yaml
    run -1 build
    says "this host's rpm is $(rpm --version | cut -d ' ' -f 3)," "takes 99 or later"
}

@test "bootstrap-rpm needs rpm in the base, but a lock from before it is still installed" {
    run -0 build
    cp out/rocky9/x86_64/*/lock.yaml .
    rm -r "$HPCPKG_CACHE"/v1/roots/*
    echo '{name: rocky9, extends: rocky9, bootstrap-rpm: true}' >specs/deps/rocky9.yaml
    run -1 build
    says "rocky9's base has no /usr/bin/rpm" "add rpm to 'base'"
    run -0 build --lock lock.yaml
    [ -x "$(root_tree)/usr/bin/make" ]
}

@test "the host's macros do not matter" {
    mkdir macros
    echo '%_install_script_path /nowhere' >macros/macros.site
    on_host_with --ro-bind macros /usr/lib/rpm/macros.d
    run -0 "${launcher[@]}" rpm --eval %_install_script_path
    says /nowhere
    run -0 build
    never_says "%post(binutils"
}

@test "an rpm that counts a failed %post in its exit status, as 6 does, still makes the root" {
    mkdir local
    cp "$(command -v rpm)" local/rpm
    # shellcheck disable=SC2016 # for the stand-in
    printf '#!/bin/sh\n/usr/local/rpm "$@" || exit\ncase $* in *--install*) exit 134 ;; esac\n' >rpm
    chmod +x rpm
    on_host_with --ro-bind local /usr/local --ro-bind rpm /usr/bin/rpm
    run -2 build
    says "rpm ended with status 134"
    sed 's/exit 134/exit 2/' rpm >next && cat next >rpm
    run -0 build
    says "%post(make-"
}

@test "Debian 13's rpm, which has Sequoia and sysusers, takes a key with a SHA-1 self-signature" {
    need_debian_archive
    on_host_with_rpm_of "$(debian13_with_rpm)"
    run ! "${launcher[@]}" rpmkeys --dbpath "$PWD/db" --import specs/deps/keys/rocky-9.asc
    says "No binding signature"
    # A user as Fedora's packages declare them, which the root's own files could not hold.
    add_package patch "$BASEOS" <<END
Provides: user(probe) = $(printf 'u probe bad:bad -\0' | base64)
%files
END
    run -0 build --gpu rocm
}

@test "a key file may be binary, or hold several keys in one block or in many" {
    local key=specs/deps/keys/rocky-9.asc form
    gpg --export =stranger =distro =vendor >binary
    gpg --armor --export =stranger =distro >one-block
    { echo "Some text: first" && gpg --armor --export =stranger && cat "$key"; } | sed 's/$/\r/' >many
    for form in binary one-block many; do
        cp "$form" "$key"
        rm -rf "$HPCPKG_CACHE"
        run -0 build
    done
}

@test "real key files are taken; a post-quantum key is named only when a signature fails" {
    need_distro_data keys
    local key=specs/deps/keys/rocky-9.asc
    run -0 build --dry-run
    cp "$key" own
    cat "$DISTRO_DATA"/keys/RPM-GPG-KEY-* >"$key"
    run -2 build
    says "bad signature on bash.rpm"
    never_says "does not take key "{1,2,3,4}" "
    rpm --version | grep -q ' [6-9]\.' || says "does not take key "
    cat own >>"$key"
    run -0 build
    never_says "does not take"
}

@test "a key file that holds no key is named" {
    run -0 build --dry-run
    echo "<html>" >specs/deps/keys/rocky-9.asc
    run -1 build
    says "rocky-9.asc contains no OpenPGP key"
}

@test "where signatures are skipped, a note says so, and a damaged package is still refused" {
    rpmsign --delsign "$ROCM"/*.rpm
    cp "$ROCM/hsa-rocr.rpm" sound.rpm
    truncate -s +1 "$ROCM/hsa-rocr.rpm"
    index "$ROCM"
    run -2 build --gpu rocm --allow-unsigned rocm
    says "hsa-rocr.rpm of the repository rocm is damaged"
    cp sound.rpm "$ROCM/hsa-rocr.rpm"
    index "$ROCM"
    run -0 build --gpu rocm --allow-unsigned rocm --refresh --dry-run
    rm -rf amd/rocm.gpg.key "$HPCPKG_CACHE/v1/keys"
    run -0 build --gpu rocm --allow-unsigned rocm
    says "no signature of the repository rocm is checked"
    # Also from the cache, which a build that checks them does not share.
    run -0 build --gpu rocm --allow-unsigned rocm
    says "no signature of the repository rocm is checked"
    jq -e '."unchecked-repositories" == ["rocm"]' out/*/*/*/report.json
    run -2 build --gpu rocm
}

@test "metadata signed by another key is refused, also where it need not be signed" {
    sign_index stranger "$ROCM"
    run -2 build --gpu rocm
    says "bad signature on repodata/repomd.xml of the repository rocm" "none of the pinned keys"
}

@test "a mirror without the metadata's signature is refused" {
    rm "$BASEOS/repodata/repomd.xml.asc"
    run -2 build
    says "the metadata of the repository baseos is not signed" allow-unsigned-metadata
}

@test "metadata that does not fit its signature is fetched once more" {
    serve
    mirrors=(--mirror "rocky=$url/rocky")
    cp "$APPSTREAM/repodata/repomd.xml" "$BASEOS/repodata/repomd.xml.once"
    run -0 build --dry-run
    [ "$(grep -c 'BaseOS.*repomd.xml ' requests)" = 2 ]

    echo >>"$BASEOS/repodata/repomd.xml"
    run -2 build --dry-run --refresh
    says "of the repository baseos: it was changed after it was signed"
}

@test "a plus in a package's name is escaped in its URL" {
    mv "$BASEOS/gcc.rpm" "$BASEOS/gcc-c++.rpm"
    reindex distro "$BASEOS"
    serve
    mirrors=(--mirror "rocky=$url/rocky")
    run -0 build
    grep -q 'gcc-c%2B%2B.rpm .* 200' requests
}

@test "a changed package list or package is refused by its checksum" {
    echo >>"$BASEOS/make.rpm"
    run -2 build
    says "wrong checksum" make.rpm
    echo | tee -a "$ROCM"/repodata/*primary*
    run -2 build --gpu rocm
    says "wrong checksum" primary.xml
}

@test "an unsigned package is not installed, though the metadata is signed" {
    rpmsign --delsign "$BASEOS/make.rpm"
    reindex distro "$BASEOS"
    run -2 build
    says "bad signature on make.rpm of the repository baseos"
    nothing_was_unpacked roots
}

@test "an SDK's package that is unsigned, changed or another's is not unpacked" {
    local file=$ROCM/hsa-rocr.rpm spoil
    cp "$file" sound.rpm
    for spoil in "rpmsign --delsign" "truncate -s +1" "sign_rpms stranger" "sign_rpms distro"; do
        cp sound.rpm "$file"
        $spoil "$file"
        index "$ROCM"
        run -2 build --gpu rocm --refresh
        says "bad signature on hsa-rocr.rpm of the repository rocm"
        nothing_was_unpacked sdks
    done
}

@test "unsigned metadata cannot pass one version off as another" {
    local primary before
    primary=$(echo "$ROCM"/repodata/*primary.xml.gz)
    before=$(sha256sum <"$primary")
    zcat "$primary" | sed 's/ver="6.4.3/ver="6.4.9/' | gzip >forged
    mv forged "$primary"
    sed -i "s/>${before%% *}</>$(sha256sum <"$primary" | cut -c-64)</" "$ROCM/repodata/repomd.xml"
    run -2 build --gpu rocm
    says "as comgr-6.4.9" "but it is comgr-6.4.3"
}

@test "a package whose unsigned first bytes were changed is refused" {
    printf '\2' | dd of="$ROCM/hsa-rocr.rpm" bs=1 seek=7 conv=notrunc status=none
    index "$ROCM"
    run -2 build --gpu rocm
    says "hsa-rocr.rpm of the repository rocm is not a binary rpm"
}

@test "a key file without the pinned key is refused" {
    gpg --armor --export =stranger >amd/rocm.gpg.key
    run -2 build --gpu rocm
    says "the key file of the repository rocm does not contain the pinned key" key-fingerprint
}

@test "a mirror of the repository alone can hold its key" {
    sed -i "s|https://repo.radeon.com|file://$PWD/nowhere|" specs/deps/gpus/rocm.yaml
    mirrors=(--mirror "rocky=file://$PWD/rocky" --mirror "rocm=file://$PWD/$ROCM")
    run -2 build --gpu rocm --dry-run
    says "put rocm.gpg.key in its top folder"
    mv amd/rocm.gpg.key "$ROCM"
    sign_index vendor "$ROCM"
    run -0 build --gpu rocm --dry-run
    never_says "does not sign"
}

@test "a repository without a key is refused" {
    sed -i /key-fingerprint/d specs/deps/gpus/rocm.yaml
    run -1 build --gpu rocm
    says "the repository rocm is not pinned to a key"
}

@test "a package list compressed with zstd is read" {
    need_program zstd
    local old sum
    old=$(echo "$ROCM"/repodata/*primary.xml.gz)
    zcat "$old" | zstd -q >"${old%.gz}.zst"
    sum=$(sha256sum <"${old%.gz}.zst")
    sed -i "s/>$(sha256sum <"$old" | cut -c-64)</>${sum%% *}</; s/primary.xml.gz/primary.xml.zst/" \
        "$ROCM/repodata/repomd.xml"
    rm "$old"
    run -0 build --gpu rocm --dry-run
    says rocm6
}

@test "packages that cannot be installed together are explained" {
    rm "$BASEOS/words.rpm"
    reindex distro "$BASEOS"
    run -2 build
    says "cannot be installed together" "nothing provides /usr/share/words/list needed by make"
}

@test "a repository out of reach is given up after two tries, with the site that needs none" {
    need_program strace
    local PROGRAM=$PROJECT/hpcpkg
    launcher=(unshare --map-root-user --net strace -f -qq -e trace=connect -o calls)
    mirrors=(--mirror rocky=http://127.0.0.1:1 --mirror amd=http://127.0.0.1:1)
    run -2 build
    says "cannot reach" "--mirror baseos=URL" "--site restricted"
    [ "$(grep -c 'htons(1)' calls)" = 2 ]
    run -2 build --gpu rocm
    says "cannot reach" "--site restricted"
    [ "$(grep -c 'htons(1)' calls)" = 2 ]
}

@test "a host without rpm is told so" {
    launcher=(env PATH=/nowhere)
    run -1 build
    says "rpm is not installed" "make setup"
}

@test "CentOS Stream 9's metadata is solved without modules, other architectures or rivals" {
    mirror_stream9
    # nginx is both a plain package and, newer, in several module streams.
    echo '{name: rocky9, extends: rocky9, packages: {cc: [nginx-filesystem], libc: [glibc]}}' \
        >specs/deps/rocky9.yaml
    echo 'needs: [cmake, flex, perl, pkg-config]' >>specs/probe.yaml
    run -0 build --dry-run
    says "glibc 2.34"
    run -0 cat "$HPCPKG_CACHE"/v1/solutions/*
    says nginx-filesystem-1.20.1 /coreutils-8 /perl-Getopt-Long- /libcurl-minimal-
    never_says .module_el9 .i686 coreutils-single /libcurl-7 glibc-all-langpacks
}

@test "CentOS Stream 9 has every package that the shipped stack asks for" {
    mirror_stream9
    # Names are looked up before the solver runs.
    run -2 hpcpkg build --dry-run --distro rocky9 --specs specs --mirror "rocky=file://$PWD/rocky"
    says "cannot be installed together" "nothing provides"
}

@test "verify installs and removes with dnf, or without one with rpm" {
    echo '{name: rocky9, extends: rocky9, node: [], packages: {cmake: [], pkg-config: []}}' >specs/deps/rocky9.yaml
    need_program dnf
    # A requirement that the target cannot meet is never passed over.
    run -3 build --verify
    says "have no package 'libc.so.6()(64bit)'"
    add_package sonames "$BASEOS" <<<'Provides: libc.so.6()(64bit) libc.so.6(GLIBC_2.2.5)(64bit)
%files'
    run -0 build --verify --refresh
    says "installed with dnf" "4 passed, 0 failed, 1 skipped" "this root has no module tool"
    touch not-a-program
    on_host_with --ro-bind "$PWD/not-a-program" "$(realpath /usr/bin/dnf)"
    run -0 build --verify
    says "installed with rpm" "4 passed, 0 failed, 1 skipped"
}

@test "an unmet requirement fails verify also when CRB, which might have it, is out of reach" {
    echo '{name: rocky9, extends: rocky9, node: [], packages: {cmake: [], pkg-config: []}}' >specs/deps/rocky9.yaml
    mirrors=(--mirror "baseos=file://$PWD/$BASEOS" --mirror "appstream=file://$PWD/$APPSTREAM")
    run -3 build --verify --offline
    says "have no package 'libc.so.6()(64bit)'"
}
