#!/usr/bin/env bats
# hpcpkg publish and hpcpkg repo, on a folder.
# shellcheck disable=SC2030,SC2031 # each test has its own REPO

load ../lib/publish
load ../lib/cli

setup_file() {
    would_run can_publish || return 0
    provide_builds
    start_agent
}

teardown_file() { stop_agent; }

setup() {
    can_publish
    isolate
    REPO=$PWD/repo
    ARCH=$(uname -m)
    RPMS=$REPO/rocky9/$ARCH
}

# refused STATUS ARGUMENT...: hpcpkg gives one error, and the repository is as it was.
refused() {
    local before
    before=$(fingerprint_of "$REPO")
    run "-$1" "${@:2}"
    one_error
    [ "$(fingerprint_of "$REPO")" = "$before" ]
}

@test "one tree holds all distros, with metadata that CentOS 7 reads and every signature" {
    publish first --key site --base-url https://hpc.example.org/repo
    ls "$REPO"/{hpcpkg.asc,index.html,{rocky9,sles15}/hpcpkg.repo,debian12/hpcpkg.sources}
    grep -qxF "baseurl=https://hpc.example.org/repo/sles15/\$basearch" "$REPO/sles15/hpcpkg.repo"
    same "$(sed -nE 's/.*href="repodata\/[0-9a-f]{64}-(.*)".*/\1/p' "$RPMS/repodata/repomd.xml")" \
        {primary,filelists,other}.xml.gz
    gpg --dearmor <"$REPO/hpcpkg.asc" >key.gpg
    cmp "$REPO/hpcpkg.asc" "$RPMS/repodata/repomd.xml.key"
    gpgv --keyring ./key.gpg "$RPMS"/repodata/repomd.xml{.asc,}
    gpgv --keyring ./key.gpg "$REPO"/debian12/dists/hpc/Release{.gpg,}
    gpgv --keyring ./key.gpg --output inline "$REPO/debian12/dists/hpc/InRelease"
    cmp inline "$REPO/debian12/dists/hpc/Release"
    # Its rpm needs the payload signed too.
    run -0 rpm --dbpath "$PWD/db" --query --package --nosignature \
        --queryformat '%{RSAHEADER:pgpsig}|%{SIGPGP:pgpsig}\n' "$RPMS"/Packages/*.rpm
    [ "$(grep -c '^RSA/SHA256.*|RSA/SHA256' <<<"$output")" = 8 ]
    [ -z "$(find "$REPO" -type f ! -perm -444)" ]
}

@test "publishing the same build again changes nothing, and neither does a dry run" {
    run -0 publish first --key site --dry-run
    says "Would publish rocky9/$ARCH/duo-cpu-2026.12@1"
    [ ! -e "$REPO" ]
    publish first --key site
    local before
    before=$(fingerprint_of "$REPO")
    run -0 --separate-stderr publish first --json
    json '.added == [] and (.unchanged | length) == 3 and .written == false'
    run -0 publish second --dry-run --keep 1
    says "Would remove  sles15/$ARCH/duo-cpu-2026.12@1"
    [ "$(fingerprint_of "$REPO")" = "$before" ]
}

@test "a new release signs only its own packages, and leaves other distros alone" {
    publish first --key site
    local top sles
    top=$(sha256sum "$RPMS"/Packages/hpc-top-*) sles=$(fingerprint_of "$REPO/sles15")
    publish second:rocky9
    sha256sum --check <<<"$top"
    [ "$(fingerprint_of "$REPO/sles15")" = "$sles" ]
    [ "$(zgrep -c '<package ' "$RPMS"/current/repodata/*primary*)" = 13 ]
}

@test "other contents under a published name are refused, with the option that fixes it" {
    publish first --key site
    duo_recipes changed
    DISTROS=debian12,rocky9 duo out
    refused 2 hpcpkg publish out/debian12/*/* --repo "$REPO"
    says "hpc-base-cpu-1.0_1.0-1.debian12_" "already published, with other contents" "--variant TAG"
    # With a good build beside it, which is not published either.
    refused 2 hpcpkg publish "$(built blue rocky9)" out/rocky9/*/* --repo "$REPO"
    says "build it again with --repo $REPO"
    DISTROS=rocky9 duo out --repo "$REPO"
    hpcpkg publish out/rocky9/*/* --repo "$REPO"
}

@test "a removed release keeps its name: nodes may have it" {
    publish first:rocky9 --key site
    sha256sum "$RPMS"/Packages/* >sums
    repo remove duo-cpu-2026.12 --grace 0
    duo_recipes changed
    DISTROS=rocky9 duo out
    refused 2 hpcpkg publish out/*/*/* --repo "$REPO"
    publish first:rocky9 --restore
    sha256sum --check sums
    repo check
}

@test "a removed build stays out when its result folder is named again, and the others go in" {
    publish first:rocky9 --key site
    publish second:rocky9
    repo remove duo-cpu-2026.12@2
    run -0 publish second:rocky9
    says "Left out      rocky9/$ARCH/duo-cpu-2026.12@2" "release 2 was removed" --restore "Nothing was changed"
    run -0 hpcpkg publish "$(built first rocky9)" "$(built second rocky9)" "$(built later rocky9)" --repo "$REPO"
    never_says "nodes get the newer"
    same "$(ids)" "rocky9/$ARCH"/duo-cpu-{2026.12@1,2027.6@1}
    run -1 zgrep hpc-stack-duo-cpu-2026.12-2026.12-2 "$RPMS"/current/repodata/*primary*
    repo remove duo-cpu-2027.6 --grace 0
    same "$(publish later:rocky9 --json | jq -r '.["left-out"][]')" "rocky9/$ARCH/duo-cpu-2027.6@1"
    same "$(ids)" "rocky9/$ARCH/duo-cpu-2026.12@1"
    publish second:rocky9 --restore
    same "$(ids)" "rocky9/$ARCH"/duo-cpu-2026.12@{2,1}
    zgrep -q hpc-stack-duo-cpu-2026.12-2026.12-2 "$RPMS"/current/repodata/*primary*
}

@test "a release that --keep has pruned comes back in place of a removed one" {
    publish first:rocky9 --key site
    publish second:rocky9 --keep 1
    repo remove duo-cpu-2026.12@2
    hpcpkg publish "$(built second rocky9)" "$(built first rocky9)" --repo "$REPO"
    same "$(ids)" "rocky9/$ARCH/duo-cpu-2026.12@1"
}

@test "another dependency, prefix or compiler under a published name asks for a variant" {
    publish first:rocky9 --key site
    duo_recipes first
    scripted base "" 1.1 <<<'put share/word newer'
    stack duo 'base: "1.1", top: "1.0"'
    DISTROS=rocky9 duo newer --release 2
    refused 2 hpcpkg publish newer/*/*/* --repo "$REPO"
    says "hpc-top-cpu-1.0 for rocky9" "published: base 1.0, GCC 11" ": base 1.1, GCC 11" "--variant TAG"
    never_says --release
    DISTROS=rocky9 duo variant --variant newer
    hpcpkg publish variant/*/*/* --repo "$REPO"

    duo_recipes first
    DISTROS=rocky9 duo moved --release 2 --prefix /sw
    refused 2 hpcpkg publish moved/*/*/* --repo "$REPO"
    says "the prefix /sw/cpu/base/1.0"

    cp -r "$(built second rocky9)" second
    sed -i 's/"gcc": "11[^"]*"/"gcc": "13.1"/' second/report.json
    refused 2 hpcpkg publish second --repo "$REPO"
    says "GCC 13"
    sed -i 's/"gcc": "13.1"/"gcc": "11.99"/' second/report.json
    hpcpkg publish second --repo "$REPO"
}

@test "hpc-modulepath from another host's tools is the same package" {
    publish first:debian12 --key site
    cp -r "$(built blue debian12)" blue
    local file=blue/packages/hpc-modulepath_3-1_all.deb sum
    sum=$(sum_of $file)
    dpkg-deb --raw-extract $file tree
    dpkg-deb --root-owner-group -Zgzip --build tree $file
    sed -i "s/$sum/$(sum_of $file)/" blue/report.json
    hpcpkg publish blue --repo "$REPO"
    [ "$(sum_of "$REPO"/debian12/pool/main/hpc-modulepath*)" = "$sum" ]
}

@test "a stack that still needs an older release of a shared package is refused, whichever comes first" {
    duo_recipes first
    stack solo 'base: "1.0"'
    build solo --distro debian12 --root portable --quiet
    hpcpkg publish out/*/*/* --repo "$REPO" --unsigned
    refused 2 publish second:debian12 --unsigned
    says "solo-cpu-2026.12@1 needs an older release of base"
    REPO=$PWD/other
    publish second:debian12 --unsigned
    refused 2 hpcpkg publish out/*/*/* --repo "$REPO" --unsigned
    says "solo-cpu-2026.12@1 needs an older release of base"
}

@test "--keep prunes older releases, but not other versions, nor packages that are still needed" {
    publish first --key site
    publish later:rocky9
    run -0 publish second:rocky9 --keep 1
    says "Removed       rocky9/$ARCH/duo-cpu-2026.12@1" "stay for 60 minutes"
    same "$(ids)" "debian12/$ARCH/duo-cpu-2026.12@1" "rocky9/$ARCH"/duo-cpu-{2026.12@2,2027.6@1} \
        "sles15/$ARCH/duo-cpu-2026.12@1"
    run -1 zgrep hpc-base-cpu-1.0-1.0-1 "$RPMS"/current/repodata/*primary*
    ls "$RPMS"/Packages/hpc-base-cpu-1.0-1.0-1.*
    run -0 publish first:rocky9 --keep 1
    says "is left out" "Nothing was changed"
    repo remove --grace 0
    run ! ls "$RPMS"/Packages/hpc-base-cpu-1.0-1.0-1.*
    ls "$RPMS"/Packages/hpc-top-cpu-1.0-1.0-1.*
    [ "$(find "$RPMS/snapshots" "$REPO/rocky9/builds/$ARCH" -mindepth 1 -maxdepth 1 | wc -l)" = 3 ]
    has_no_strays "$REPO"
    repo check
}

@test "repo remove takes a release, a distro's build, or all but the newest" {
    publish first --key site
    publish second
    echo 'keep: 5' >hpcpkg.yaml
    repo remove "rocky9/$ARCH/duo-cpu-2026.12@2" sles15/duo-cpu-2026.12
    same "$(ids)" "debian12/$ARCH"/duo-cpu-2026.12@{2,1} "rocky9/$ARCH/duo-cpu-2026.12@1"
    run -0 repo list
    says "roll back: sudo dnf downgrade"
    repo remove --keep 1
    same "$(ids)" "debian12/$ARCH/duo-cpu-2026.12@2" "rocky9/$ARCH/duo-cpu-2026.12@1"
    refused 1 repo remove duo-cpu-2026.12 "rocky9/$ARCH/duo-cpu-2026.12@7"
    says "Did you mean 'rocky9/$ARCH/duo-cpu-2026.12@1'"
    refused 1 repo remove
    # Within the grace, a package comes back as it was signed.
    local sums
    sums=$(sha256sum "$RPMS"/Packages/*)
    publish second:rocky9 --restore
    sha256sum --check --quiet <<<"$sums"
    repo check
}

@test "repo list shows how to set up, install, load and roll back, and needs no key" {
    publish first --key site --base-url https://hpc.example.org/
    publish second
    GNUPGHOME=$PWD/none run -0 hpcpkg repo list "$REPO"
    says "signed with the key $(fingerprint site)" "sudo zypper install $STACK" \
        "https://hpc.example.org/debian12/hpcpkg.sources" "module load top-cpu/1.0" \
        "roll back: sudo dnf downgrade --allowerasing $STACK-runtime-2026.12-1.el9"
    [ "$(grep -c 'roll back' <<<"$output")" = 3 ]
}

@test "repo check finds each kind of damage, and --repair fixes it" {
    local damage
    publish first --key site
    cp -a "$REPO" sound
    for damage in "rm $RPMS/Packages/hpc-top-*" "sed -i s/debian-binary/debian-binarz/ $REPO/debian12/pool/main/hpc-top-*" \
        "rm $RPMS/repodata/*primary*" "rm -r $RPMS/snapshots" "rm $RPMS/repodata/repomd.xml.asc" \
        "sed -i s/Depends/Suggest/ $REPO/debian12/current/dists/hpc/main/*/Packages" \
        "sed -i s/gpgcheck=1/gpgcheck=0/ $REPO/rocky9/hpcpkg.repo" "rm $REPO/hpcpkg.asc" \
        "rm $REPO/sles15/builds/*/*/lock.yaml"; do
        rm -rf "$REPO" && cp -a sound "$REPO"
        eval "$damage"
        run -2 repo check
        says "problem: "
        publish first --repair
        run -0 repo check
        zgrep -q "$(sum_of "$RPMS"/Packages/hpc-top-*)" "$RPMS"/current/repodata/*primary*
    done
    repo check --key site
    run -2 repo check --key "$(printf %040d 1)"
    says "its key is $(fingerprint site)"
}

@test "a changed ledger is not signed anew" {
    publish first:debian12 --key site
    sed -i 's/"release": "1"/"release": "9"/' "$REPO/hpcpkg.ledger"
    refused 2 publish second:debian12
    says "cannot be trusted" "changed after it was signed"
    run -2 repo check
    sed -i '/^-----BEGIN/,$d' "$REPO/hpcpkg.ledger"
    refused 2 publish second:debian12
    sed -i '/"key":/d' "$REPO/hpcpkg.ledger"
    refused 1 publish second:debian12 --key site
    truncate -s 100 "$REPO/hpcpkg.ledger"
    refused 1 repo list
    says "hpcpkg.ledger is damaged"
    echo '{"format": 2}' >"$REPO/hpcpkg.ledger"
    refused 1 repo list
    says "a newer hpcpkg"
}

@test "an unsigned ledger cannot have a file outside the repository removed" {
    publish first:debian12 --unsigned
    touch precious
    jq '.retired = [{path: "../precious", since: 0}]' "$REPO/hpcpkg.ledger" >ledger
    mv ledger "$REPO/hpcpkg.ledger"
    run -0 repo remove --grace 0
    says "'../precious' cannot be a file of"
    [ -e precious ]
}

@test "another's files are not replaced" {
    mkdir -p "$RPMS/repodata"
    echo theirs | tee "$REPO/index.html" >"$RPMS/repodata/repomd.xml"
    refused 1 publish first --key site
    says "index.html would be replaced"
    rm "$REPO/index.html"
    refused 1 publish first --key site --dry-run
    says "repomd.xml would be replaced"
}

@test "bad input is named, and makes no repository" {
    cp -r "$(built first rocky9)" result
    local good=(result --repo "$REPO" --key site) row
    for row in "needs a build's result folder|--repo|$REPO" "no repository is named|result" \
        "it has no report.json|.|--repo|$REPO" "contradicts|result|--repo|$REPO|--key|site|--unsigned" \
        "with rsync|result|--repo|host:/srv|--unsigned" "is no folder|result|--repo|result/lock.yaml|--unsigned"; do
        IFS='|' read -ra row <<<"$row"
        run -1 hpcpkg publish "${row[@]:1}"
        says "${row[0]}"
        one_error
    done
    for row in --keep=0 --grace=soon --base-url=/srv/hpc --base-url=https://me:secret@example.org --server=nexus; do
        run -1 hpcpkg publish "${good[@]}" "$row"
        says "${row%=*}"
        never_says secret
    done
    run -1 repo list
    run -1 hpcpkg repo chek
    says "Did you mean 'check'"
    echo more >>result/packages/hpc-modulepath-3-1.noarch.rpm
    run -1 hpcpkg publish "${good[@]}"
    says "has changed since it was built"
    sed -i 's|"distro": "rocky9"|"distro": "../x"|' result/report.json
    run -1 hpcpkg publish "${good[@]}"
    says "distro: '../x' is not valid"
    [ ! -e "$REPO" ]
}

@test "settings come from a config file, and a base URL is remembered" {
    mkdir site
    printf 'repo: ../repo\nkey: site\nbase-url: https://hpc.example.org/a b\n' >site/hpcpkg.yaml
    (cd site && hpcpkg publish "$(built first rocky9)")
    publish first:sles15
    grep -qF 'gpgkey=https://hpc.example.org/a%20b/hpcpkg.asc' "$REPO/sles15/hpcpkg.repo"
    publish first:sles15 --base-url https://moved.example.org
    grep -qF https://moved.example.org/rocky9 "$REPO/rocky9/hpcpkg.repo" "$RPMS/mirrorlist"
}

@test "a report of the first release, which had no summaries, is published" {
    cp -r "$(built first rocky9)" old
    jq 'del(.summary, .components[].summary, ."unchecked-repositories")' "$(built first rocky9)/report.json" >old/report.json
    hpcpkg publish old --repo "$REPO" --key site
    repo check
}

@test "a group's folder stays writable for the group" {
    mkdir -m 2775 "$REPO"
    publish first --key site
    [ -z "$(find "$REPO" \( -type d -o -name lock \) ! -perm -020)" ]
}

@test "the published SBOM is valid SPDX, and describes the signed files, the sources and the root" {
    local sbom=$REPO/rocky9/builds/$ARCH/duo-cpu-2026.12-1/sbom.spdx.json
    publish first:rocky9 --key site
    cmp "${sbom%/*}/lock.yaml" "$(built first rocky9)/lock.yaml"
    jq -r '.packages[] | select(.packageFileName) | "\(.checksums[0].checksumValue)  \(.packageFileName)"' \
        "$sbom" | (cd "$RPMS/Packages" && sha256sum --check)
    jq -e --arg sum "$(jq -r '.components[0].source.sha256' "$(built first rocky9)/report.json")" '
        any(.packages[]; .name == "base" and .licenseDeclared == "MIT" and .checksums[0].checksumValue == $sum)
        and any(.packages[]; (.name | startswith("gcc_impl")) and (.checksums | length) == 1)' "$sbom"
    is_valid_spdx "$sbom"
    jq '.packages[0].licenseDeclared = "Free for all"' "$sbom" >bad.spdx.json
    run ! is_valid_spdx bad.spdx.json
}

@test "the SBOM is valid with any licence, and with each one that hpcpkg takes for SPDX's" {
    local license
    hello_recipe
    for license in "Ask us (nicely)" "MIT AND" "$(python3 -c 'import re, sys
licenses, exceptions = (re.findall(r"[\w.-]+", part) for part in re.findall(r"\[(.*?)\]", sys.stdin.read(), re.S))
print(" OR ".join(licenses + [f"(MIT WITH {name})" for name in exceptions]))' <"$PROJECT/deps/common/licenses.yaml")"; do
        sed -i "s/^license: .*/license: $license/" specs/hello.yaml
        build hello --quiet --gpu rocm
        is_valid_spdx out/*/*/*/sbom.spdx.json
        grep -qF "\"$license\"" out/*/*/*/sbom.spdx.json
    done
    run -1 grep LicenseRef out/*/*/*/sbom.spdx.json
    grep -q '"name": "libamdhip64-dev"' out/*/*/*/sbom.spdx.json
}
