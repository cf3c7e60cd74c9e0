#!/usr/bin/env bats
# Subkeys that follow each other, and keys that must be mended. Debian 13's apt and rpm are the
# strict ones, since they verify with Sequoia.
# shellcheck disable=SC2030,SC2031 # each test has its own REPO

load ../lib/publish
load ../lib/clients
load ../lib/cli
load ../lib/nginx

WEAK=(--cert-digest-algo SHA1 --allow-weak-key-signatures)

setup_file() {
    would_run can_publish need_nginx || return 0
    provide_builds
    stop_agent
    mkdir "$BATS_FILE_TMPDIR/www"
    start_nginx "$BATS_FILE_TMPDIR/www"
}

teardown_file() { stop_nginx; }

setup() {
    can_publish
    need_nginx
    isolate
    REPO=$BATS_FILE_TMPDIR/www/$BATS_TEST_NUMBER
    export GNUPGHOME=$PWD/gpg
    mkdir -m 700 gpg
    start_agent
}

teardown() { stop_agent; }

# old_key USAGE [OPTION...]: sets KEY.
old_key() {
    make_key site rsa2048 "$1" --faked-system-time 20200101T000000 "${@:2}"
    KEY=$(fingerprint site)
}

add_subkey() { gpg --quiet --batch --passphrase '' "$@" --quick-add-key "$KEY" rsa2048 sign never; }
old_subkey() { add_subkey --faked-system-time 20200102T000000 "$@"; }
subkey() { gpg --with-colons --list-keys "$KEY" | awk -F: '$1 == "fpr" { print $10 }' | sed -n "$(($1 + 1))p"; }

expire_subkey() {
    gpg --quiet --batch --quick-set-expire "$KEY" seconds=1 "$(subkey "$1")"
    until gpg --with-colons --list-keys "$KEY" | grep -q '^sub:e'; do sleep 0.2; done
}

# edit_key ANSWER...
edit_key() { printf '%s\n' "$@" | gpg --quiet --batch --no-tty --command-fd 0 --edit-key "$KEY"; }

signed() { publish "$1" --key "$KEY" --base-url "$NGINX_URL/$BATS_TEST_NUMBER" "${@:2}"; }

# use_node MANAGER old|strict: a new one is set up, and an earlier one is taken up again.
# shellcheck disable=SC2034 # clients.bash reads CLIENT_MOUNTS
use_node() {
    CLIENT=$1 NODE=$BATS_TEST_TMPDIR/$1-$2-node CLIENT_MOUNTS=()
    local is_new=true
    [ ! -d "$NODE" ] || is_new=false
    if $is_new && [ "$*" = "apt strict" ]; then
        new_node "$NODE" debian13
        rm -f "$NODE"/etc/apt/sources.list{,.d/*}
        # This apt refuses RSA keys of 2048 bits from 2030 on. The tests' keys are that short for speed.
        sed -i '/^rsa2048/d' "$NODE/usr/share/apt/default-sequoia.config"
    elif $is_new; then
        new_empty_client "$1" "$1-$2"
    fi
    [ "$*" != "dnf strict" ] || use_client_of "$(shared_node debian13 curl dnf rpm zypper)"
    ! $is_new || set_up_client
}

install_first() { paste_commands '.builds[] | select(.name == "duo-cpu-2026.12") | .install'; }

strict_nodes_install() {
    local manager
    for manager in apt dnf; do
        use_node $manager strict
        install_first
    done
}

# follow_advice: runs the gpg command in the last error.
follow_advice() {
    local words
    read -ra words < <(sed -n 's/.* with: gpg //p' <<<"$output")
    gpg --batch --passphrase '' "${words[@]}"
}

# mended_after TEXT: the key is refused with TEXT, and the error's own command is run.
mended_after() {
    run -1 signed first
    says "$1"
    one_error
    [ ! -e "$REPO" ]
    follow_advice
}

# As the manual says under Keys.
renew_key_on_node() {
    if [ "$CLIENT" != apt ]; then
        node rpm -e --allmatches "gpg-pubkey-$(tr A-F a-f <<<"${KEY: -8}")"
        rm -rf "$NODE"/var/cache/dnf/hpcpkg-*
    fi
    set_up_client
    refresh
}

@test "after a subkey has expired, old and new nodes take the packages of both subkeys" {
    local kind kinds=("apt old" "apt strict" "dnf old" "dnf strict" "zypper old")
    old_key cert
    old_subkey
    signed first
    # shellcheck disable=SC2086 # two words
    for kind in "${kinds[@]}"; do use_node $kind && refresh; done
    sha256sum "$REPO"/rocky9/*/Packages/* >sums
    expire_subkey 1
    run -1 signed second
    says "its subkey has expired"
    follow_advice
    run -0 signed second
    says "give the key to the nodes again"
    # The key's history lasts beyond one publish.
    signed blue
    repo check
    sha256sum --check --quiet sums
    for kind in "${kinds[@]}"; do
        # shellcheck disable=SC2086 # two words
        use_node $kind
        renew_key_on_node
        install_first
        same "$(installed | grep -E '^hpc-(base|top)-cpu-1.0=')" hpc-base-cpu-1.0=1.0-2 hpc-top-cpu-1.0=1.0-1
    done
}

@test "repo check reports a signing subkey that has expired, and prolonging it is enough" {
    old_key cert
    old_subkey
    signed first
    expire_subkey 1
    # As if the key had been published with that date.
    gpg --armor --export "$KEY" >"$REPO/hpcpkg.asc"
    run -2 repo check
    says "signing key has expired"
    gpg --quiet --batch --quick-set-expire "$KEY" never "$(subkey 1)"
    signed first --repair
    repo check
}

@test "a prolonged key still serves what it signed before" {
    old_key sign
    signed first
    next_second
    gpg --quiet --batch --quick-set-expire "$KEY" 5y
    signed blue
    repo check
    strict_nodes_install
}

@test "a subkey that is deleted from the keyring stays in the repository" {
    old_key cert
    old_subkey
    signed first
    add_subkey
    local old
    old=$(subkey 1)
    edit_key "key $old" delkey y save
    run -1 signed second
    says "lacks in your keyring" "gpg --import"
    gpg --quiet --import "$REPO/hpcpkg.asc"
    signed second
    edit_key "key $old" delkey y save
    [ -z "$(subkey 2)" ]
    signed blue
    strict_nodes_install
}

@test "another key's subkey in the published file is not kept" {
    make_key other rsa2048 cert
    KEY=$(fingerprint other)
    add_subkey
    local stray
    stray=$(subkey 1)
    old_key sign
    signed first
    gpg --armor --export other >"$REPO/hpcpkg.asc"
    signed second --repair
    run -0 gpg --show-keys --with-subkey-fingerprint "$REPO/hpcpkg.asc"
    never_says "$stray"
}

@test "a repository that a revoked subkey signed is not carried on" {
    old_key cert
    old_subkey
    signed first
    add_subkey
    edit_key 'key 1' revkey y 1 '' y save
    run -1 signed second
    says "has been revoked" "new folder"
}

@test "a key that certifies itself with SHA-1 is mended by the command in the error" {
    old_key sign "${WEAK[@]}"
    gpg --quiet --batch --faked-system-time 20200103T000000 "${WEAK[@]}" --quick-add-uid "$KEY" second
    mended_after "certifies itself with SHA1"
    signed first
    strict_nodes_install
}

@test "so is a subkey with a SHA-1 back signature, which renewing its binding leaves as it is" {
    old_key cert
    old_subkey "${WEAK[@]}"
    gpg --quiet --batch --quick-set-expire "$KEY" 2100-01-01 "$(subkey 1)"
    mended_after "back signature with SHA1"
    signed first
    strict_nodes_install
}

@test "so is a subkey's SHA-1 binding, and the subkey keeps its expiry date" {
    local before
    old_key cert
    old_subkey
    gpg --quiet --batch --faked-system-time 20200103T000000 "${WEAK[@]}" --quick-set-expire "$KEY" 2100-01-01 "$(subkey 1)"
    before=$(gpg --with-colons --list-keys | grep ^sub)
    TZ=Asia/Tokyo mended_after "certifies its signing subkey with SHA1"
    same "$(gpg --with-colons --list-keys | grep ^sub)" "$before"
    signed first
    strict_nodes_install
}

@test "so is a key that has expired" {
    gpg --quiet --batch --passphrase '' --faked-system-time 20200101T000000 --quick-generate-key site rsa2048 sign 1y
    KEY=$(fingerprint site)
    mended_after "has expired"
    signed first
}

@test "a SHA-1 subkey that signs nothing is left out, not refused" {
    old_key sign
    gpg --quiet --batch --passphrase '' "${WEAK[@]}" --quick-add-key "$KEY" rsa2048 encr never
    signed first
    run -0 gpg --show-keys --with-colons "$REPO/hpcpkg.asc"
    never_says sub:
    repo check
}
