#!/usr/bin/env bats
# The real apt, dnf and zypper, against a published repository that nginx serves on loopback.
# shellcheck disable=SC2030,SC2031 # each test has its own CLIENT and NODE

load ../lib/served
load ../lib/clients

word() { cat "$NODE/opt/hpc/$1/share/word"; }

# lives MANAGER: a node's whole life, by the commands that hpcpkg prints.
lives() {
    local distro before names
    distro=$(distro_of "$1")
    new_client "$1"
    before=$(node_files)
    publish "first:$distro" --key site "${HERE[@]}"
    set_up_client
    paste_commands '.builds[].install'
    node "$1" install hpc-base-cpu-1.0-doc
    same "$(word cpu/base/1.0)" first
    local first_release
    first_release=$(installed)

    publish "second:$distro"
    upgrade
    same "$(word cpu/base/1.0)" second
    same "$(installed)" hpc-base-cpu-1.0{-devel,-doc,}=1.0-2 hpc-flavour-cpu=2-1 hpc-modulepath=3-1 \
        "$STACK"{-runtime,}=2026.12-2 hpc-top-cpu-1.0=1.0-1

    paste_commands '.builds[].releases[1]."roll-back"'
    same "$(word cpu/base/1.0)" first
    same "$(installed)" "$first_release"

    publish "blue:$distro"
    publish "later:$distro"
    refresh
    paste_commands '.builds[] | select(.name != "duo-cpu-2026.12") | .install'
    same "$(word cpu/base/1.0) $(word cpu-blue/base/1.0) $(word cpu/base/2.0)" "first first later"

    mapfile -t names < <(installed | cut -d = -f 1)
    [ "$1" != apt ] || names=("${names[@]/%-devel/-dev}")
    node "$1" remove "${names[@]}"
    same "$(installed)" ""
    same "$(node_files)" "$before"
}

@test "apt installs, upgrades, rolls back, holds versions and flavours side by side, and removes" {
    lives apt
    grep -q "/by-hash/SHA256/.* 200 " "$NGINX_HOME/access.log"
}

@test "so does dnf" { lives dnf; }

@test "so does zypper" { lives zypper; }

@test "an upgrade leaves an installed stack alone when newer versions are published" {
    local before
    publish first --key site "${HERE[@]}"
    for CLIENT in apt dnf zypper; do
        new_client $CLIENT
        set_up_client
        paste_commands '.builds[].install'
    done
    publish later
    for CLIENT in apt dnf zypper; do
        NODE=$PWD/$CLIENT-node
        before=$(installed)
        upgrade
        same "$(installed)" "$before"
        same "$(word cpu/base/1.0)" first
    done
}

@test "a node with only the runtime rolls back, and gets nothing more" {
    local manager before
    publish first --key site "${HERE[@]}"
    publish second
    for manager in apt dnf zypper; do
        new_client $manager
        set_up_client
        paste_commands '.builds[].install + "-runtime"'
        before=$(installed)
        paste_commands '.builds[].releases[1]."roll-back"'
        same "$(word cpu/base/1.0)" first
        same "$(installed)" "${before//-2$'\n'/-1$'\n'}"
    done
}

@test "a node rolls back from a release that was removed, and no later publish upgrades it again" {
    publish first --key site "${HERE[@]}"
    publish second
    for CLIENT in apt dnf zypper; do
        new_client $CLIENT
        set_up_client
        paste_commands '.builds[].install'
        same "$(word cpu/base/1.0)" second
    done
    repo remove duo-cpu-2026.12@2
    publish second
    for CLIENT in apt dnf zypper; do
        NODE=$PWD/$CLIENT-node
        refresh
        paste_commands '.builds[].releases[0]."roll-back"'
        same "$(word cpu/base/1.0)" first
        upgrade
        same "$(word cpu/base/1.0)" first
    done
}

@test "a roll-back takes along the other stacks that share a changed component, if the node has them" {
    local word manager name before
    # duo shares base with pair, and only pair shares side with solo.
    for word in first second; do
        duo_recipes $word
        scripted side <<<"put share/word $word"
        stack pair 'base: "1.0", side: "1.0"'
        stack solo 'side: "1.0"'
        for name in duo pair solo; do
            build $name --distro debian12,rocky9,sles15 --root portable --quiet --out out >/dev/null
        done
        hpcpkg publish out/*/*/* --repo "$REPO" --key site "${HERE[@]}"
    done
    for manager in apt dnf zypper; do
        for name in duo 'duo|pair|solo'; do
            new_client $manager
            set_up_client
            paste_commands ".builds[] | select(.stack | test(\"$name\")) | .install"
            before=$(installed)
            paste_commands '.builds[] | select(.stack == "duo") | .releases[1]."roll-back"'
            same "$(word cpu/base/1.0)" first
            same "$(installed | cut -d = -f 1)" "$(cut -d = -f 1 <<<"$before")"
        done
        same "$(word cpu/side/1.0)" first
    done
}

@test "yum's command to roll back names each package; dnf stands in for it" {
    cp -r "$(built first rocky9)" first
    cp -r "$(built second rocky9)" second
    sed -i 's/"dnf install"/"yum install"/' {first,second}/report.json
    hpcpkg publish first second --repo "$REPO" --key site "${HERE[@]}"
    new_client dnf
    set_up_client
    paste_commands '.builds[].install'
    paste_commands '.builds[].releases[1]."roll-back" | select(contains("yum downgrade hpc-base"))'
    same "$(word cpu/base/1.0)" first
}

# flip FILE: changes a byte near its end, and not its size.
flip() {
    python3 -c 'import sys
with open(sys.argv[1], "r+b") as file:
    file.seek(-40, 2)
    byte = file.read(1)[0]
    file.seek(-40, 2)
    file.write(bytes([byte ^ 1]))' "$1"
}

@test "each refuses a tampered package" {
    local manager file
    publish first --key site "${HERE[@]}"
    for file in "$REPO"/*/*/{Packages,main}/hpc-top-*; do
        [ ! -f "$file" ] || flip "$file"
    done
    for manager in apt:"Hash Sum mismatch" dnf:"checksum doesn't match" zypper:"Signature does not verify"; do
        new_client "${manager%:*}"
        set_up_client
        run ! paste_commands '.builds[].install'
        says "${manager#*:}"
        [ ! -e "$NODE/opt/hpc/cpu/top" ]
    done
}

@test "dnf and zypper refuse an unsigned package, even in signed metadata" {
    local manager folder
    publish first --key site "${HERE[@]}"
    for manager in dnf:"is not signed" zypper:"unsigned"; do
        new_client "${manager%:*}"
        set_up_client
        folder=$REPO/$(distro_of "$CLIENT")/$(uname -m)
        rpmsign --delsign "$folder"/Packages/hpc-top-*.rpm
        rm -r "$folder/repodata"
        createrepo_c --quiet --no-database "$folder"
        gpg --batch --armor --local-user site --detach-sign "$folder/repodata/repomd.xml"
        run ! paste_commands '.builds[].install'
        says "${manager#*:}"
        [ ! -e "$NODE/opt/hpc/cpu/top" ]
    done
}

@test "each refuses metadata that has been changed" {
    local manager
    publish first --key site "${HERE[@]}"
    sed -i 's/<revision>/&1/' "$REPO"/*/*/current/repodata/repomd.xml
    sed -i 's/^Origin: /&x/' "$REPO"/debian12/current/dists/hpc/InRelease
    for manager in apt:BADSIG dnf:"Bad GPG signature" zypper:"Signature verification failed"; do
        new_client "${manager%:*}"
        paste_commands '."set-up"[] | select(contains("update") | not)'
        run ! refresh
        says "${manager#*:}"
    done
}

@test "with the mirror list, dnf and zypper take metadata from a snapshot, which never changes" {
    local manager
    publish first --key site "${HERE[@]}"
    # What a client sees when a publish falls between its two requests.
    rm "$REPO"/*/*/repodata/repomd.xml.asc
    for manager in dnf zypper; do
        new_client $manager
        set_up_client
        use_mirror_list
        paste_commands '.builds[].install'
        same "$(word cpu/base/1.0)" first
    done
}

@test "with --unsigned, each installs from the file that says so" {
    local manager
    publish first --unsigned "${HERE[@]}"
    [ -z "$(find "$REPO" -name '*.asc' -o -name InRelease)" ]
    for manager in apt dnf zypper; do
        new_client $manager
        set_up_client
        paste_commands '.builds[].install'
        same "$(word cpu/base/1.0)" first
    done
}

@test "without --base-url, nodes use the folder itself, whatever its name" {
    REPO="$PWD/a \$folder's name"
    publish first:rocky9 --key site
    new_client dnf
    set_up_client
    paste_commands '.builds[].install'
    same "$(word cpu/base/1.0)" first
}

@test "when its last build is removed, a distro's nodes still update" {
    local manager
    publish first --key site "${HERE[@]}"
    for manager in apt dnf zypper; do
        new_client $manager
        set_up_client
    done
    repo remove duo-cpu-2026.12 --grace 0
    for CLIENT in apt dnf zypper; do
        NODE=$PWD/$CLIENT-node
        refresh
        run ! node "$CLIENT" install "$STACK"
    done
}
