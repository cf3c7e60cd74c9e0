#!/usr/bin/env bats
# hpcpkg diff, between results and published releases.
# shellcheck disable=SC2016 # the recipes' scripts expand their variables

load ../lib/publish
load ../lib/cli
load ../lib/released

# trio WORD: top uses base, and aside uses neither. Only base's flag says WORD.
trio() {
    [ -e specs/base.yaml ] || {
        scripted base <<'END'
put share/word "$WORD"
put "share/only-$WORD"
put include/base.h
put bin/tool
if [ "$WORD" = one ]; then
    library lib/libbase.so.1
else
    library lib/libbase.so.2 -lm
    chmod +x bin/tool
fi
END
        scripted top 'uses: [base]' <<<'put share/top'
        scripted aside <<<'put share/aside'
    }
    stack trio "base: {version: '1.0', flags: [WORD=$1]}, top: '1.0', aside: '1.0'"
}

# In $BOTH: the results `one` and `two`, and a repository that has the first.
setup_file() {
    would_run can_publish || return 0
    export BOTH=$BATS_FILE_TMPDIR/both
    mkdir "$BOTH"
    (
        isolate "$BOTH"
        trio one
        build trio --quiet
        cp -r "$(result trio-cpu)" one
        HPCPKG_NO_VERIFY=true hpcpkg publish one --repo repo --unsigned
        trio two
        build trio --quiet
        cp -r "$(result trio-cpu)" two
    )
}

setup() {
    can_publish
    isolate
    export HPCPKG_UNSIGNED=true HPCPKG_NO_VERIFY=true
    cp -a "$BOTH"/{one,two,repo} .
}

teardown() {
    stop_server
    rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

# changes COMPONENT TOPIC: of the last `run`, as lines "CHANGE NAME DETAIL".
changes() {
    jq -r --arg name "$1" --arg topic "$2" '.components[] | select(.name == $name).changes[] |
        select(.topic == $topic) | [.change, .name, .detail | values] | join(" ")' <<<"$output"
}

rebuilt() { jq -r '.rebuild[] | [.component, .changed[], ."built-on"[]] | join(" ")' <<<"$output"; }

@test "two results differ in flags, files, sonames and libraries, and what is built on a change is rebuilt" {
    run -0 hpcpkg diff one two --json
    json '.differs and .unknown == [] and [.components[] | select(.state == "same").name] == ["top", "aside"]'
    same "$(changes base flags)" "removed WORD=one" "added WORD=two"
    same "$(changes base sonames)" "removed libbase.so.1" "added libbase.so.2"
    same "$(changes base libraries)" "added libm.so.6"
    same "$(changes base files | grep -v ' /opt/\| env.sh ')" "removed lib/libbase.so.1" "removed share/only-one" \
        "added lib/libbase.so.2" "added share/only-two" "changed bin/tool mode" "changed share/word sha256"
    same "$(rebuilt)" "base flags" "top base"
    json '.relink == [{component: "base", sonames: ["libbase.so.1"]}]'

    run -0 hpcpkg diff one two
    output=$(tr -s ' ' <<<"$output")
    says "base release 1 -> 2" "flags - WORD=one" "+ WORD=two" "~ bin/tool: mode 0644 -> 0755" \
        "The same packages: top, aside" $'Rebuilt in the new build, and why:\n base flags\n top built on base'
    never_says share/only-two
    run -0 hpcpkg diff one two -v
    says "+ share/only-two"
    run -0 hpcpkg diff one one
    says "No differences."
}

@test "contents.json lists the files that the packages hold, and no path of this host" {
    unpack_debs two root
    local listed
    listed=$(jq -r '.components.base.files | to_entries[] | select(.value.sha256 and (.key | startswith("/") | not)) |
        "\(.value.sha256)  ./\(.key)"' two/contents.json | sort)
    same "$listed" "$(cd root/opt/hpc/cpu/base/1.0 && find . -type f -exec sha256sum {} + | sort)"
    run -1 grep -F "$BOTH" two/contents.json
}

@test "a repository stands for its newest release, on either side, in a folder or on a server" {
    local expected
    expected=$(hpcpkg diff one two --json | jq 'del(.from, .to)')
    mkdir www && cp -a repo www
    start_server
    same "$(hpcpkg diff repo two --json | jq 'del(.from, .to)')" "$expected"
    same "$(hpcpkg diff "$SERVER/repo" two --json | jq 'del(.from, .to)')" "$expected"
    same "$(hpcpkg diff two --repo repo --json | jq 'del(.from, .to)')" "$expected"
    run -0 hpcpkg diff two repo --json
    same "$(changes base flags)" "removed WORD=two" "added WORD=one"

    hpcpkg publish two --repo repo
    run -0 hpcpkg diff repo two
    says "trio-cpu-2026.12@2 in " "No differences."
    same "$(hpcpkg diff --repo repo @1 debian12/trio-cpu-2026.12@2 --json | jq 'del(.from, .to)')" "$expected"
}

@test "versions, patches, system packages, options and components that come and go" {
    trio one
    mkdir specs/patches
    printf -- '--- a/new\n+++ b/new\n@@ -0,0 +1 @@\n+one\n' >specs/patches/new.patch
    printf '%s\n' 'patches: [patches/new.patch]' 'runtime-requires: [deb/less]' >>specs/aside.yaml
    scripted top '' 2.0 <<<'put share/top'
    scripted fresh <<<'put share/fresh'
    stack trio "top: '2.0', aside: '1.0', fresh: '1.0'"
    sed -i 's/2026.12/2027.1/' specs/stacks/trio.yaml
    build trio --module-env SITE=ours --out first
    run -0 hpcpkg diff repo first/*/*/* --json
    json '(.components | map({(.name): .state}) | add) == {top: "changed", aside: "changed", fresh: "added", base: "removed"}'
    json '.components[] | select(.name == "top").changes | any(.topic == "version" and .from == "1.0" and .to == "2.0")'
    json '.changes == [{topic: "module-env", change: "added", name: "SITE", to: "ours"}]'
    same "$(changes aside patches)" "added new.patch"
    same "$(changes aside requires)" "added less"

    sed -i 's/^+one/+two/' specs/patches/new.patch
    build trio --module-env SITE=ours --out second
    run -0 hpcpkg diff first/*/*/* second/*/*/* --json
    same "$(changes aside patches)" "changed new.patch"
    same "$(rebuilt)" "aside patches"
}

@test "it names the published stacks that share a changed component" {
    cp -a "$BOTH/specs" .
    stack other "base: {version: '1.0', flags: [WORD=one]}"
    stack apart "aside: '1.0'"
    build other
    build apart
    hpcpkg publish out/*/*/* --repo repo
    run -0 hpcpkg diff repo two --json
    json '."other-builds" | map(sub(".*/"; "")) == ["other-cpu-2026.12@1"]'
}

@test "the last release's results and repositories open, and what they do not record is called unknown" {
    need_history
    provide_released
    released_cache old-cache
    cp -a "$BOTH/specs" .
    trio one
    released build --specs specs --stack trio --distro debian12 --cache old-cache --out old --quiet
    released publish old/*/*/* --cache old-cache --repo old-repo --unsigned
    run -0 hpcpkg diff old/*/*/* two --json
    same "$(changes base flags)" "removed WORD=one" "added WORD=two"
    same "$(rebuilt | grep -v ^aside)" "base flags" "top base"
    json '.unknown | contains(["files", "sonames"])'
    run -0 hpcpkg diff old-repo two
    says "1 -> 2" "Unknown, since an earlier hpcpkg did not record it: " flags
    run -0 hpcpkg diff old/*/*/* old-repo
    says "No differences in what is known."
}

@test "what cannot be compared is refused" {
    refused() {
        run -1 hpcpkg diff "${@:2}"
        says "$1"
        one_error
    }
    refused "takes one build or two"
    refused "nothing to compare with" one
    refused "nowhere is neither a result folder nor a repository" one nowhere
    refused "it has no report.json" . one
    refused "has no build debian12/$(uname -m)/trio-cpu-2026.12@7" --repo repo @7 one
    jq '.format = 2' one/contents.json >two/contents.json
    refused "written by a newer hpcpkg" one two
    echo '[]' >two/contents.json
    refused "two/contents.json is damaged" one two
    echo ' ' >>repo/debian12/builds/*/*/contents.json
    run -2 hpcpkg diff repo one
    says "contents.json is missing or has changed"
}
