#!/usr/bin/env bats
# Which distro a name or a system means, and distros of one's own.

load ../lib/cli

setup() {
    isolate_fully
    mkdir -p specs/deps
}

# means DISTRO OPTION...: they choose that distro, or a minor release of it.
means() {
    run -0 --separate-stderr hpcpkg deps --specs specs --json "${@:2}"
    json ".distro == \"$1\""
}

# notes TEXT...: the last `means` noted each.
notes() { output=$stderr says "$@"; }

# system LINE...: writes os-release.
system() { printf '%s\n' "$@" >os-release; }

refused() {
    run -1 hpcpkg deps --specs specs "$@"
    one_error
}

# listed DISTRO FILTER
listed() {
    run -0 hpcpkg list distros --specs specs --json
    json ".distros[] | select(.name == \"$1\") | $2"
}

@test "each distro has its package names and its install command" {
    local row distro
    for row in 'apt libibverbs-dev debian12 debian13 ubuntu22.04 ubuntu24.04 ubuntu26.04' \
        'dnf numactl-devel rocky8 rocky9 rocky10 alma8 alma9 alma10 fedora43 fedora44' \
        'yum gcc-gfortran rhel8 rhel9 rhel10 centos-stream9 kylin10 tencentos3 tencentos4' \
        'yum pkgconfig centos7' 'zypper gcc-fortran sles15 leap15'; do
        read -ra row <<<"$row"
        for distro in "${row[@]:2}"; do
            run -0 hpcpkg deps --distro "$distro"
            says "${row[0]} install " " ${row[1]} "
        done
    done
}

@test "distros are found as people spell them" {
    local row
    for row in rocky9={Rocky-9,rockylinux9,'Rocky Linux 9',rocky_9,rocky:9,el9,rocky9.4} \
        alma10={AlmaLinux-10,almalinux:10.0} rhel8={'Red Hat 8',RHEL-8.10} centos7=centos7.9.2009 \
        centos-stream9={'CentOS Stream 9',c9s} fedora43=f43 kylin10={'Kylin V10 SP3',kylin10sp1} \
        tencentos3={TencentOS-3.1,tlinux3} sles15={'SLES 15 SP6',sles15.6,sle-15-sp5} \
        leap15=opensuse/leap:15.6 ubuntu24.04={ubuntu2404,noble,Ubuntu-24.04,ubuntu24} \
        debian12=Bookworm; do
        means "${row%=*}" --distro "${row#*=}"
    done
}

@test "no spelling means two distros" {
    run -0 hpcpkg list distros --json
    json '[.distros[] | .name, .aliases[] | gsub("-"; "")] | length == (unique | length)'
}

@test "a minor release is fetched from its own repositories" {
    new_recipe hello
    run -2 hpcpkg build --specs specs --stack hello --dry-run --distro rocky9.4 \
        --mirror "rocky=file://$PWD/vault"
    says "vault/9.4/BaseOS/"
}

@test "a minor release without data is refused, not ignored" {
    refused --distro rocky9.40
    says "minor release 'rocky9.40'" rocky9.4, "--distro rocky9 "
    refused --distro sles15sp1
    says "minor release 'sles15sp1'" sles15sp6
    local name
    for name in ubuntu22.04.3 debian12.5 centos7.6 centos-stream9.4 tencentos3.4; do
        refused --distro "$name"
        says "minor release '$name'"
    done
    refused --distro ubuntu24.10
    says "unknown distro 'ubuntu24.10'"
}

@test "each real os-release file gives its distro, or is named as unsupported" {
    need_distro_data os-release
    local file name
    local -A unsupported=([fedora-42]="'fedora 42'" [kylin-desktop-v10-sp1]="'kylin v10': Kylin V10 SP1"
        [openeuler-20.03-sp4]="'openEuler 20.03'" [openeuler-24.03]="'openEuler 24.03'"
        [openeuler-chef]="'openEuler 24.03'" [tencentos-2.4]="'tencentos 2.4'")
    for file in "$DISTRO_DATA"/os-release/*; do
        name=${file##*/}
        if [ -n "${unsupported[$name]-}" ]; then
            refused --os-release "$file"
            says "no data for this system, ${unsupported[$name]}" --distro
            continue
        fi
        means "$(sed -E 's/^ubuntu.*-/ubuntu/; t; s/linux|opensuse|server-v|-[a-z]+$|\.[0-9]+$//g
            s/-//g; s/stream/-&/' <<<"$name")" --os-release "$file"
        output=$stderr never_says derivative
    done
}

@test "a detected minor release is honoured where it lags behind the mirrors, and else noted" {
    system ID=sles VERSION_ID=15.5
    means sles15 --os-release os-release
    notes "building for sles15sp5, which lags behind sles15"
    system ID=rocky VERSION_ID=9.6
    means rocky9 --os-release os-release
    json '.target == "rocky9.6"'
    system ID=sles VERSION_ID=15.7
    means sles15 --os-release os-release
    notes "building for sles15 as its mirrors have it now" "--distro sles15sp7"
    system ID=rocky VERSION_ID=9.40
    means rocky9 --os-release os-release
    notes "the system is rocky 9.40; building for rocky9 as"
    system ID=kylin VERSION_ID=V10 'NAME="Kylin Linux Advanced Server"' 'VERSION="V10 (Sword)"'
    means kylin10 --os-release os-release
    notes "building for kylin10sp2,"
    system ID=sles VERSION_ID=15.1
    refused --os-release os-release
    says "the system is sles 15.1, and there is no data for the minor release"
}

@test "a derivative follows its origin, with a note" {
    local row
    for row in 'rocky9 ID=ol VERSION_ID=9.6 ID_LIKE=fedora PLATFORM_ID=platform:el9' \
        'rocky8 ID=anolis VERSION_ID=8.10 ID_LIKE=rhel PLATFORM_ID=platform:an8' \
        'centos7 ID=rhel VERSION_ID=7.9' 'sles15 ID=sle_hpc VERSION_ID=15.6 ID_LIKE=suse' \
        'rocky9 ID=own VERSION_ID=9 ID_LIKE=rhel' 'leap15 ID=own VERSION_ID=15.6 ID_LIKE=opensuse' \
        'ubuntu22.04 ID=own VERSION_ID=22.04 ID_LIKE=ubuntu' 'debian13 ID=own VERSION_ID=13 ID_LIKE=debian' \
        'ubuntu24.04 ID=linuxmint VERSION_ID=22 UBUNTU_CODENAME=noble' \
        'debian12 ID=raspbian VERSION_ID=12 ID_LIKE=debian VERSION_CODENAME=bookworm'; do
        read -ra row <<<"$row"
        system "${row[@]:1}"
        means "${row[0]}" --os-release os-release
        notes "a derivative of ${row[0]}"
    done
    system ID=amzn VERSION_ID=2023 ID_LIKE=fedora PLATFORM_ID=platform:al2023
    refused --os-release os-release
    says "no data for this system, 'amzn 2023'"
}

@test "one file of one's own adds a distro, with its key beside it" {
    new_recipe hello
    new_distro
    sign_distro
    mv specs/deps/keys/toy.asc specs/deps/mine.asc
    rm specs/deps/toy.yaml
    cat >specs/deps/mine1.yaml <<END
name: mine1
extends: debian12
summary: Mine
aliases: [my-own]
os-id: mine
os-version: "1"
values: {suite: toy}
base: []
repos:
  debian: {url: "file://$PWD/www/toy", keys: [./mine.asc]}
END
    run -0 hpcpkg build --specs specs --distro MyOwn --stack hello --dry-run
    says "for mine1" 7.7
    system ID=mine VERSION_ID=1
    means mine1 --os-release os-release
}

@test "a distro that extends another takes neither its names, its minor releases nor its record" {
    echo '{name: aaa9, extends: rocky9, abi: {libz.so.1: ~}}' >specs/deps/aaa9.yaml
    listed aaa9 '.aliases + .minors == [] and .tried == "data only" and .portable.glibc == "2.34"
        and (.abi | has("libc.so.6") and (has("libz.so.1") | not))'
    means rocky9 --distro rockylinux9
    system ID=rocky VERSION_ID=9
    means rocky9 --os-release os-release
    refused --distro aaa9.4
    says "minor release 'aaa9.4'"
}

@test "a file amends the shipped distro of its name" {
    echo '{name: rocky9, extends: rocky9, packages: {numa: [my-numa]}}' >specs/deps/rocky9.yaml
    means rocky9 --distro rockylinux9
    json '.packages | index("my-numa") and index("gcc")'
    system ID=rocky VERSION_ID=9
    means rocky9 --os-release os-release
}

@test "SLES's own repositories replace the public one" {
    echo '{name: sles15, extends: [sles15, sles-modules], with-minor: {}}' >specs/deps/sles15.yaml
    listed sles15 '.repos | length == 10 and all(contains("/15-SP7/"))'
    new_recipe hello
    cat >specs/deps/sles15.yaml <<END
{name: sles15, extends: [sles15, sles-modules], with-minor: {},
 repos: {basesystem: {credentials: ~}}}
END
    run -2 hpcpkg build --specs specs --stack hello --dry-run --distro sles15sp5 \
        --mirror "suse=file://$PWD/rmt"
    says rmt/SUSE/Products/SLE-Module-Basesystem/15-SP5/
}

@test "a broken file of one's own stops only those who need it" {
    echo 'name: [' >specs/deps/aaa.yaml
    means rocky9 --distro rocky9
    [ -z "$stderr" ]
    means debian12 --distro bookworm
    notes "passing over the distro aaa" aaa.yaml
    system ID=rocky VERSION_ID=9
    means rocky9 --os-release os-release
    notes "passing over the distro aaa"
    refused --distro aaa
    says aaa.yaml
}

@test "mistakes in a distro's file are named with their line" {
    local row
    for row in "extends: rokcy|Did you mean 'rocky'?" "extends: [[el9]]|a name or a list of names" \
        "minors: [4]|minors must be a map" "per-architecture: {aarch64: yes}|aarch64 must be a map" \
        "tried: often|native, glibc, names or data" "portable-steps: {glibc: [1]}|no table of steps" \
        "derivatives: [rhel]|VARIABLE=GLOB" "dist: '{{nothing}}'|{{nothing}} has no value"; do
        printf 'name: mine\n%s\n' "${row%|*}" >specs/deps/mine.yaml
        [[ $row == extends* ]] || echo 'extends: rocky9' >>specs/deps/mine.yaml
        refused --distro mine
        says mine.yaml:2 "${row#*|}"
    done
    echo '{name: other, extends: rocky9}' >specs/deps/mine.yaml
    refused --distro mine
    says "the name 'other' is not the file's"
    echo '{name: mine, extends: yours}' >specs/deps/mine.yaml
    echo '{name: yours, extends: mine}' >specs/deps/yours.yaml
    refused --distro mine
    says "goes round in a circle"
}

@test "a key that is not shipped is asked for" {
    new_recipe hello
    mkdir -p mirror/4/BaseOS/"$(uname -m)"/os/repodata
    echo '<repomd/>' >mirror/4/BaseOS/"$(uname -m)"/os/repodata/repomd.xml
    run -1 hpcpkg build --specs specs --stack hello --dry-run --distro tencentos4 \
        --mirror "tencent=file://$PWD/mirror"
    says "DIR/deps/keys/tencentos-4.asc"
}

@test "the manual's table is what list distros says" {
    run -0 hpcpkg list distros
    [[ $output =~ debian12\ +deb,\ built\ and\ run\ natively ]]
    hpcpkg list distros --json | jq -r '.distros[] | "| `\(.name)` | \(.tried) | " +
        "\(.architectures | join(", ")) | \(.minors | if . == [] then "none"
        elif length == 1 then first else "\(first) to \(last)" end) |"' >table
    grep -E '^\| \S+ \| (built|names|data) ' "$PROJECT/docs/status.md" | diff - table
}
