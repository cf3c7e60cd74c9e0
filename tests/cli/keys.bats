#!/usr/bin/env bats
# Repositories' keys, and doing without them.

load ../lib/metadata

setup_file() { prepare_toy; }
teardown_file() { forget_toy; }
teardown() { stop_server; }

setup() {
    start_toy rpm
    rpm_repo os <<<'app 1-1'
}

# pin FILE
pin() {
    forget_repos
    use os "keys: [$1]"
    want app
}

@test "a repository without a key says how to give one, or to do without" {
    pin ''
    run -1 hpcpkg deps --resolve
    says "not pinned to a key" "'key-url' and 'key-fingerprint'" "--allow-unsigned os"
    [ ! -s requests ]
}

@test "allow-unsigned needs no key, gives a note every time, and holds for that run alone" {
    rm www/os/repodata/repomd.xml.asc
    pin absent.asc
    for _ in cold cached; do
        run -0 hpcpkg deps --resolve --allow-unsigned os
        says "no signature of the repository os is checked"
        run -0 fetch_packages --allow-unsigned os
        says "no signature of the repository os is checked"
    done
    mv specs/deps/keys/{toy,absent}.asc
    refused
    says "is not signed"
}

@test "unsigned metadata gives its note from the cache too" {
    rm www/os/repodata/repomd.xml.asc
    use os "url: '$SERVER/store/os', allow-unsigned-metadata: true"
    want app
    for _ in cold cached; do
        run -0 hpcpkg deps --resolve
        says "the repository os does not sign its metadata"
    done
}

@test "a key file may be binary, and hold several keys" {
    new_signer other never
    gpg --export =other =toy >specs/deps/keys/both.gpg
    pin both.gpg
    solves_to app-1-1
    # rpm takes only armoured keys.
    grep -q 'BEGIN PGP PUBLIC KEY' cache/v1/keys/*
}

@test "a key file that holds no key is named" {
    echo '<html>Not found</html>' >specs/deps/keys/toy.asc
    pin toy.asc
    run -1 hpcpkg deps --resolve
    says "toy.asc contains no OpenPGP key"
}

@test "a key whose self-signature uses SHA-1 is taken" {
    KEY_TYPE=rsa2048 new_signer sha1 never --cert-digest-algo SHA1
    gpg --armor --export =sha1 >specs/deps/keys/sha1.asc
    gpg --list-packets specs/deps/keys/sha1.asc | grep -q 'digest algo 2,'
    SIGNER=sha1 sign www/os/repodata/repomd.xml .asc
    pin sha1.asc
    solves_to app-1-1
}

# lapsed NAME: pins a key that was valid for the year 2020 alone.
lapsed() {
    new_signer "$1" 1y --faked-system-time 20200101T000000!
    gpg --armor --export "=$1" >"specs/deps/keys/$1.asc"
    pin "$1.asc"
}

fingerprint_of() { gpg --with-colons --list-keys "=$1" | grep -m 1 ^fpr | cut -d : -f 10; }

# prolong NAME [SUBKEYS]: for ever, shortly before it would have expired.
prolong() {
    gpg --batch --quiet --faked-system-time 20201201T000000! \
        --quick-set-expire "$(fingerprint_of "$1")" never "${@:2}" 2>/dev/null
}

# sign_in YEAR NAME
sign_in() {
    SIGNER=$2 sign www/os/repodata/repomd.xml .asc --faked-system-time "${1}0601T000000!" 2>/dev/null
}

# fingerprints KEY_FILE...: those of the primary keys.
fingerprints() {
    gpg --with-colons --show-keys "$@" 2>/dev/null |
        awk -F : '$1 == "pub" { wanted = 1 } $1 == "fpr" && wanted { print $10; wanted = 0 }'
}

serve_keys() { gpg --armor --export "${@/#/=}" >www/os/repodata/repomd.xml.key; }

@test "an expired key does no harm beside a valid one, and a valid one is not asked for" {
    pin toy.asc
    solves_to app-1-1
    run -1 grep repomd.xml.key requests
    lapsed retired
    cat specs/deps/keys/toy.asc >>specs/deps/keys/retired.asc
    solves_to app-1-1
}

@test "rpm metadata that was signed before its key expired is taken, with a note" {
    lapsed closed
    sign_in 2020 closed
    run -0 hpcpkg deps --resolve
    says "the key $(fingerprint_of closed) has expired, but it signed repodata/repomd.xml"
    echo >>www/os/repodata/repomd.xml
    refused --refresh
    says "it was changed"
}

@test "apt metadata is refused once its key has expired" {
    lapsed archive
    deb_repo debs <<<'app 1'
    rm www/debs/InRelease
    SIGNER=archive sign www/debs/Release .gpg --faked-system-time 20200601T000000!
    forget_repos
    use debs 'flat: true, keys: [archive.asc]'
    FORMAT=deb want app
    refused
    says "has expired" deps/keys/
}

@test "an expired key that its owner has also revoked is refused" {
    lapsed stolen
    sign_in 2020 stolen
    sed 's/^:-/-/' "$GNUPGHOME/openpgp-revocs.d/$(fingerprint_of stolen).rev" | gpg --quiet --import
    serve_keys stolen
    refused
    says "its owner has revoked"
}

@test "an expired key is prolonged from the repository's copy, which an older copy does not undo" {
    lapsed renewed
    prolong renewed
    sign_in 2022 renewed
    refused
    says "has expired" deps/keys/
    echo '<html>Not found</html>' >www/os/repodata/repomd.xml.key
    refused
    says "has expired"
    serve_keys renewed
    run -0 hpcpkg deps --resolve
    never_says expired
    cp specs/deps/keys/renewed.asc www/os/repodata/repomd.xml.key
    run -0 hpcpkg deps --resolve --refresh
    echo junk | tee cache/v1/keys/*
    serve_keys renewed
    run -0 hpcpkg deps --resolve --refresh
}

@test "a subkey that signs is judged by its own expiry date, and prolonged too" {
    new_signer parent never --faked-system-time 20200101T000000!
    gpg --batch --quiet --passphrase '' --faked-system-time 20200101T000000! \
        --quick-add-key "$(fingerprint_of parent)" ed25519 sign 1y 2>/dev/null
    gpg --armor --export =parent >specs/deps/keys/parent.asc
    pin parent.asc
    sign_in 2020 parent
    run -0 hpcpkg deps --resolve
    says "has expired, but it signed"
    prolong parent '*'
    sign_in 2022 parent
    refused --refresh
    says "has expired"
    serve_keys parent
    run -0 hpcpkg deps --resolve --refresh
    never_says expired
}

@test "no other key is taken from the repository's copy" {
    lapsed pinned
    prolong pinned
    serve_keys toy pinned
    refused
    says "none of the pinned keys signed it"
    grep -q repomd.xml.key requests
    [ "$(fingerprints cache/v1/keys/*)" = "$(fingerprint_of pinned)" ]
}

@test "each shipped key is one that its distro publishes" {
    need_distro_data keys/FINGERPRINTS.tsv
    local file
    {
        cut -f 2 "$DISTRO_DATA/keys/FINGERPRINTS.tsv"
        for file in "$DISTRO_DATA"/keys/RPM-GPG-KEY-*; do
            fingerprints "$file"
        done
    } >published
    for file in "$PROJECT"/deps/keys/*; do
        fingerprints "$file" >shipped
        [ -s shipped ]
        run -1 grep -vxFf published shipped
    done
}

@test "real keys are picked by fingerprint: SHA-1, expired, one of several, beside a post-quantum one" {
    need_distro_data keys/FINGERPRINTS.tsv
    local file fingerprint
    rm www/os/repodata/repomd.xml.asc
    while read -r file fingerprint _; do
        use "r${#REPOS[@]}" "url: '$SERVER/os', keys: [], allow-unsigned-metadata: true,
            key-url: 'file://$DISTRO_DATA/keys/$file', key-fingerprint: '$fingerprint'"
    done < <(grep -E 'kylin|AlmaLinux-8|Main-2023|redhat10-release\s|redhat8' "$DISTRO_DATA/keys/FINGERPRINTS.tsv")
    want app
    solves_to app-1-1
    [ "$(find cache/v1/keys -type f | wc -l)" = 6 ]
    for file in cache/v1/keys/*; do
        [ "$(fingerprints "$file")" = "${file##*/}" ]
    done
}
