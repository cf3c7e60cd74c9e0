#!/usr/bin/env bats
# Publishing over HTTP: to nginx's real WebDAV, and to a stand-in for Artifactory and Nexus.

load ../lib/publish
load ../lib/clients
load ../lib/cli
load ../lib/depot
load ../lib/nginx

setup_file() {
    would_run can_publish need_nginx || return 0
    provide_builds
    start_agent
    mkdir -p "$BATS_FILE_TMPDIR"/www/{dav,read-only,small}
    echo 'deploy:{PLAIN}secret' >"$BATS_FILE_TMPDIR/users"
    start_nginx "$BATS_FILE_TMPDIR/www" "
        location /dav/ { dav_methods PUT DELETE MKCOL; dav_access all:r; client_max_body_size 0;
            limit_except GET { auth_basic dav; auth_basic_user_file $BATS_FILE_TMPDIR/users; } }
        location /small/ { dav_methods PUT DELETE MKCOL; client_max_body_size 4k; }"
}

teardown_file() {
    stop_nginx
    stop_agent
}

setup() {
    can_publish
    need_nginx
    isolate
    REPO=$NGINX_URL/dav/$BATS_TEST_NUMBER
    FOLDER=$BATS_FILE_TMPDIR/www/dav/$BATS_TEST_NUMBER
    export HOME=$PWD HPCPKG_REPO_USER=deploy HPCPKG_REPO_PASSWORD=secret
    : >"$NGINX_HOME/access.log"
}

teardown() {
    rm -f "$BATS_TEST_TMPDIR/hold"
    stop_server
}

is_sound() { python3 "$PROJECT/tests/lib/walk_repo.py" "$FOLDER"; }

# What nginx has stored, in order.
uploads() { sed -nE 's|.*"PUT /dav/[0-9]+/([^ ]*) .*" 20[14] .*|\1|p' "$NGINX_HOME/access.log"; }

@test "apt, dnf and zypper install from WebDAV, and dnf through its mirror list too" {
    local manager
    publish first --key site
    for manager in apt dnf zypper; do
        new_client $manager
        set_up_client
        paste_commands '.builds[].install'
        [ "$(cat "$NODE/opt/hpc/cpu/base/1.0/share/word")" = first ]
    done
    new_client dnf
    set_up_client
    use_mirror_list
    paste_commands '.builds[].install'
    publish second:rocky9
    upgrade
    [ "$(cat "$NODE/opt/hpc/cpu/base/1.0/share/word")" = second ]
}

@test "only what is new is uploaded, packages first and metadata last; no package is downloaded" {
    publish first --key site
    : >"$NGINX_HOME/access.log"
    publish first
    run -1 grep -E '"(PUT|DELETE|MKCOL)' "$NGINX_HOME/access.log"
    publish second:rocky9 --cache "$PWD/another-cache"
    same "$(uploads | sed -E 's|/[0-9]{10}/.*||; s|.*\.rpm$|package|; s|.*\.xml\.gz$|list|; s|.*/||' | uniq -c | xargs -L 1)" \
        "1 hpcpkg.claim" "1 hpcpkg.ledger" "5 package" "1 contents.json" "1 sbom.spdx.json" "1 lock.yaml" \
        "1 list" "1 snapshots" "1 list" "1 snapshots" "1 list" "4 snapshots" "1 hpcpkg.ledger" \
        "1 repomd.xml.key" "1 repomd.xml.asc" "1 repomd.xml" "1 mirrorlist" "1 index.html"
    run -1 grep -E '"GET [^ ]*\.rpm' "$NGINX_HOME/access.log"
}

@test "repo list, check and remove work there" {
    publish first --key site
    publish second --keep 1 --grace 0
    [ "$(ids | grep -c @2)" = 3 ]
    run ! ls "$FOLDER"/rocky9/*/Packages/hpc-base-*-1.el9*
    repo remove sles15/duo-cpu-2026.12 --grace 0
    has_no_strays "$FOLDER"
    is_sound
    repo check
    rm "$FOLDER"/rocky9/*/repodata/*other*
    run -2 repo check
    publish second:rocky9
    repo check
}

@test "the login comes from the environment, netrc or the URL, and is written nowhere" {
    unset HPCPKG_REPO_PASSWORD
    run -1 publish first:debian12 --key site
    says "Set both"
    unset HPCPKG_REPO_USER
    run -2 publish first:debian12 --key site
    says "answers 401" ".netrc" HPCPKG_REPO_TOKEN
    echo "machine 127.0.0.1 login deploy password secret" >.netrc
    publish first:debian12 --key site
    rm .netrc
    REPO=${REPO/\/\//\/\/deploy:secret@} run -0 publish second:debian12 --verbose
    never_says secret
    run -1 grep -r deploy:secret "$FOLDER" "$HPCPKG_CACHE/v1/publish"
    start_depot artifactory/generic
    HPCPKG_REPO_TOKEN=sesame publish first:debian12 --key site
    is_sound
}

@test "a server that takes no uploads, or only small ones, is named" {
    REPO=$NGINX_URL/read-only run -2 publish first:rocky9 --key site
    says "answers 405 to PUT" "takes uploads there"
    REPO=$NGINX_URL/small run -2 publish first:rocky9 --key site
    says "answers 413" client_max_body_size
    one_error
}

@test "a dropped connection is named and loses nothing, at each stage" {
    local stage
    start_depot repository/raw
    publish first:rocky9 --key site
    publish first:debian12
    cp -a "$FOLDER" before
    for stage in 'devel.*rpm' snapshots/ hpcpkg.ledger 'x.*/repodata/repomd.xml.key' 'hpc/InRelease' index.html; do
        rm -rf "$FOLDER" && cp -a before "$FOLDER"
        echo "$stage" >drop
        run -2 hpcpkg publish "$(built second rocky9)" "$(built second debian12)" --repo "$REPO"
        says "cannot write $REPO/" "run the same command again"
        is_sound
        rm drop
        hpcpkg publish "$(built second rocky9)" "$(built second debian12)" --repo "$REPO"
        repo check
        has_no_strays "$FOLDER"
    done
}

@test "cut off between repomd.xml's signature and itself, the snapshot still serves, and any publish fixes it" {
    start_depot repository/raw
    publish first:rocky9 --key site
    echo '[^0-9]../repodata/repomd.xml$' >drop
    run -2 publish second:rocky9
    says "the next publish completes it"
    run ! is_sound
    local snapshot
    snapshot=$(head -n 1 "$FOLDER"/rocky9/*/mirrorlist)
    gpg --verify "${snapshot/$REPO/$FOLDER}"repodata/repomd.xml{.asc,}
    rm drop
    publish first:debian12
    is_sound | grep -qF 2026.12-2.
}

@test "of two publishers on two hosts, the earlier stops, and neither's build is lost" {
    start_depot artifactory/generic
    publish first:rocky9 --key site
    echo 'blue.*rpm' >hold
    publish blue:rocky9 --cache "$PWD/elsewhere" >earlier.log 2>&1 3>&- &
    local earlier=$! status=0
    await test -e holding
    publish later:rocky9
    rm hold
    wait $earlier || status=$?
    [ $status = 2 ]
    grep -q "another publisher is writing" earlier.log
    repo check
    publish blue:rocky9
    [ "$(ids | wc -l)" = 3 ]
    repo check
}

@test "--packages-only signs RPMs for a hosted yum repository, dependencies first, and only once" {
    local product
    start_depot repository/yum
    gpg --armor --export site >key.asc
    rpmkeys --dbpath "$PWD/db" --import key.asc
    for product in repository/yum artifactory/yum; do
        REPO=$DEPOT/$product
        : >requests
        run -0 publish first:rocky9 --packages-only --key site
        says "Uploaded 8 packages"
        same "$(sed -nE 's|^PUT .*/rocky9/[^/]+/Packages/hpc-([a-z]+).* 201|\1|p' requests | uniq)" \
            base flavour modulepath top stack
        [ "$(rpmkeys --dbpath "$PWD/db" --checksig "depot/$product"/*/*/*/*.rpm | grep -c 'signatures OK')" = 8 ]
        [ "$(find "depot/$product" -type f | wc -l)" = 8 ]
        run -0 --separate-stderr publish second:rocky9 --packages-only --key site --json
        json '(.uploaded | length) == 5 and (.unchanged | length) == 3'
    done
    duo_recipes changed
    DISTROS=rocky9 duo out
    run -2 hpcpkg publish out/*/*/* --repo "$REPO" --packages-only --key site
    says "already published, with other contents" "--release base=N"
    DISTROS=rocky9 duo out --release base=3
    run -0 hpcpkg publish out/*/*/* --repo "$REPO" --packages-only --key site --json
    ls depot/artifactory/yum/rocky9/*/Packages/hpc-{base-cpu-1.0-1.0,stack-duo-cpu-2026.12-2026.12}-3.el9.*.rpm
}

@test "--packages-only gives debs to Artifactory with their properties, and posts them to Nexus" {
    start_depot artifactory/debian
    publish first:debian12 --packages-only
    grep -qxF "PUT /artifactory/debian/pool/debian12/hpc-modulepath_3-1_all.deb;deb.distribution=debian12;deb.component=main;deb.architecture=all 201" requests
    REPO=$DEPOT/repository/apt
    publish first:debian12 --packages-only
    cmp depot/repository/apt/pool/h/hpc-top-cpu-1.0/*.deb "$(built first debian12)"/packages/hpc-top-*
    run -0 publish second:debian12 --packages-only
    says "Uploaded 5 packages" "3 were already there"
}

@test "--packages-only says what it needs" {
    start_depot repository/yum
    run -1 publish first --packages-only --key site
    says "cannot hold both debian12 and rocky9"
    run -1 publish first:rocky9 --packages-only
    says "no key is given"
    run -1 publish first:rocky9 --packages-only --key site --keep 2
    REPO=$DEPOT/other run -1 publish first:rocky9 --packages-only --key site
    says "--server artifactory"
    REPO=$PWD/folder run -1 publish first:rocky9 --packages-only --key site
    [ ! -e requests ]
}
