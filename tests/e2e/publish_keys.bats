#!/usr/bin/env bats
# Signing keys: making one, and what is refused before anything is signed.
# shellcheck disable=SC2030,SC2031 # each test has its own REPO

load ../lib/publish
load ../lib/cli

setup_file() {
    would_run can_publish || return 0
    provide_builds
    stop_agent
}

setup() {
    can_publish
    isolate
    REPO=$PWD/repo
    export GNUPGHOME=$PWD/gpg
    mkdir -m 700 gpg
}

teardown() { stop_agent; }

# bad_key TEXT BUILD KEY
bad_key() {
    run -1 publish "$2" --key "$3" 3>&-
    says "$1"
    one_error
    [ ! -e "$REPO" ]
}

# pinentry PASSPHRASE: a stand-in for the program with which the agent asks a person.
pinentry() {
    cat >pinentry <<END
#!/bin/sh
echo OK
while read -r word _; do
    [ "\$word" != GETPIN ] || echo "D $1"
    echo OK
done
END
    chmod +x pinentry
    echo "pinentry-program $PWD/pinentry" >gpg/gpg-agent.conf
    stop_agent
    start_agent
}

@test "key new makes a key that every distro accepts, and not two of one name" {
    rmdir gpg
    run -0 --separate-stderr hpcpkg key new "HPC team <hpc@example.org>" --no-passphrase --json 3>&-
    json ".fingerprint == \"$(fingerprint "HPC team <hpc@example.org>")\""
    run -0 gpg --with-colons --list-keys
    says "pub:u:4096:1:"
    never_says sub:
    cp -r "$(built first rocky9)" result
    sed -i 's/"distro": "rocky9"/"distro": "centos7"/' result/report.json
    hpcpkg publish result "$(built first debian12)" --repo "$REPO" --key hpc@example.org
    run -1 hpcpkg key new "HPC team <hpc@example.org>" --no-passphrase
    says "already is a key"
}

@test "a passphrase is the agent's to ask for, and shows nowhere" {
    pinentry "correct horse battery"
    hpcpkg key new locked
    pinentry "a wrong one"
    run -2 publish first --key locked
    says "cannot sign with the key" "Bad passphrase"
    [ ! -e "$REPO" ]
    pinentry "correct horse battery"
    run -0 strace -f -qq -s 9999 -v -e trace=execve,write -o calls "$PROJECT/hpcpkg" publish \
        "$(built first rocky9)" --repo "$REPO" --key locked --verbose
    says rpmsign
    run -1 grep -r "correct horse" calls "$REPO" - <<<"$output"
    repo check
}

@test "with no way to ask for a passphrase, key new says what to do" {
    echo "pinentry-program /bin/false" >gpg/gpg-agent.conf
    run -2 hpcpkg key new 3>&-
    says --no-passphrase
}

@test "a key that certifies itself with SHA-1, is short, or cannot sign is refused" {
    make_key old rsa2048 sign --cert-digest-algo SHA1 --allow-weak-key-signatures
    bad_key "certifies itself with SHA1" first:debian12 old
    make_key short rsa1024
    bad_key "RSA of 1024 bits" first:debian12 short
    make_key certifier rsa2048 cert
    bad_key "cannot sign" first:debian12 certifier
    make_key dsa dsa2048
    bad_key "is DSA" first:debian12 dsa
    gpg --batch --passphrase '' --faked-system-time 20200101T000000 --quick-generate-key past rsa2048 sign 1y
    bad_key "has expired" first:debian12 past
    make_key fine
    echo "digest-algo SHA1" >gpg/gpg.conf
    bad_key "gpg signs with SHA1" first:debian12 fine
}

@test "whatever the umask, a new keyring is private and a repository is for all to read" {
    rmdir gpg
    (umask 000 && hpcpkg key new site --no-passphrase 3>&-)
    same "$(find gpg -maxdepth 0 -perm /077)$(find gpg/private-keys-v1.d -perm /077)" ""
    (umask 077 && publish first --key site)
    same "$(find "$REPO" -name .hpcpkg -prune -o ! -type l -printf '%y %m\n' | sort -u)" "d 755" "f 644"
}

@test "Ed25519 is for the distros that check it" {
    make_key edwards ed25519
    bad_key "is an EdDSA key, which rocky9 cannot" first edwards
    publish first:debian12 --key edwards
    run -1 publish first:sles15
    says "which sles15 cannot"
}

@test "a subkey signs for all but CentOS 7, whose rpm knows none" {
    make_key parent rsa2048 cert
    gpg --batch --passphrase '' --quick-add-key "$(fingerprint parent)" rsa2048 sign never
    cp -r "$(built first rocky9)" result
    sed -i 's/"distro": "rocky9"/"distro": "centos7"/' result/report.json
    run -1 hpcpkg publish result --repo "$REPO" --key parent
    says "signs with a subkey, which centos7 cannot"
    publish first --key parent
    publish second
    repo check
}

@test "an unknown or an ambiguous key is named, with those that there are" {
    make_key "site one"
    make_key "site two"
    bad_key "several keys match 'site'" first site
    bad_key "$(fingerprint "site one")  site one" first other
    gpg --armor --export-secret-keys "site one" >secret.asc
    bad_key "gpg --import secret.asc" first secret.asc
}

@test "a repository keeps its key, and going without one is explicit" {
    local before
    make_key one
    make_key two
    run -1 publish first:rocky9
    says "no key is given" "hpcpkg key new" --unsigned
    publish first:rocky9 --key one
    before=$(fingerprint_of "$REPO")
    run -1 publish second:rocky9 --key two
    says "is signed with the key $(fingerprint one)"
    run -1 publish second:rocky9 --unsigned
    run -1 repo remove duo-cpu-2026.12 --key two
    [ "$(fingerprint_of "$REPO")" = "$before" ]

    REPO=$PWD/open
    publish first:rocky9 --unsigned
    run -1 publish second:rocky9
    run -1 publish second:rocky9 --key one
    says "is not signed, and signing would change its packages"
}

@test "a key that will soon expire gives a note, and once prolonged is published anew" {
    gpg --batch --passphrase '' --quick-generate-key brief rsa2048 sign 10d 3>&-
    run -0 publish first --key brief
    [[ $output =~ "expires in "(9|10)" days" ]]
    cp "$REPO/hpcpkg.asc" brief.asc
    next_second
    gpg --quick-set-expire "$(fingerprint brief)" never
    publish first:debian12
    run ! cmp brief.asc "$REPO/hpcpkg.asc"
    cmp "$REPO/hpcpkg.asc" "$REPO"/rocky9/*/repodata/repomd.xml.key
    repo check
}

@test "a new subkey must suit every distro that is there, and nodes must be told" {
    make_key parent
    publish first --key parent
    gpg --batch --passphrase '' --quick-add-key "$(fingerprint parent)" ed25519 sign never
    run -1 publish second:debian12
    says "which rocky9 cannot"
    next_second
    gpg --batch --passphrase '' --quick-add-key "$(fingerprint parent)" rsa2048 sign never
    run -0 publish second:debian12
    says "give the key to the nodes again"
    repo check
}
