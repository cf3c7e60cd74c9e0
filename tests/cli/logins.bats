#!/usr/bin/env bats
# Client certificates as RHEL has them and credentials as SLES has, against stand-in TLS servers.

load ../lib/metadata

# certify NAME [OPTION...]: NAME.pem and NAME-key.pem.
certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=${1##*/}" \
        -out "$1.pem" -keyout "$1-key.pem" "${@:2}" 2>/dev/null
}

setup_file() {
    need_program openssl
    prepare_toy
    mkdir entitlement
    certify ca -addext subjectAltName=IP:127.0.0.1
    cat ca.pem ca-key.pem >server.pem
    certify entitlement/1 -CA ca.pem -CAkey ca-key.pem
    certify entitlement/2 -CA ca.pem -CAkey ca-key.pem
    # A newer certificate without a key, and a newer key without its certificate.
    cp ca.pem entitlement/3.pem
    cp ca-key.pem entitlement/0-key.pem
    touch -d '1 hour ago' entitlement/[12]*
}

teardown_file() { forget_toy; }

# start_tls VARIABLE: serves www/ at that URL, logging to VARIABLE.log.
start_tls() {
    local port
    touch "$1.log"
    mkfifo "$1.port"
    python3 "$PROJECT/tests/lib/server.py" www "$1.log" "$BATS_FILE_TMPDIR/server.pem" \
        >"$1.port" 2>/dev/null 3>&- &
    servers+=($!)
    read -r port _ <"$1.port"
    printf -v "$1" 'https://127.0.0.1:%s' "$port"
}

setup() {
    start_toy rpm
    servers=()
    start_tls VENDOR
    cp -r "$BATS_FILE_TMPDIR"/{entitlement,ca.pem} . --preserve=timestamps
    rpm_repo os <<<'app 1-1'
    printf 'username=me\npassword=hunter2\nsystem_token=1\n' >credentials
    CERTIFICATE="client-certificate: '$PWD/entitlement/*.pem', client-key: '$PWD/entitlement/*-key.pem'"
    AUTHORITY="ca-certificate: $PWD/ca.pem"
}

teardown() {
    stop_server
    kill "${servers[@]}"
}

subscribe() {
    use os "url: '$VENDOR/$1/os', $AUTHORITY, $2"
    want app
}

@test "a client certificate is paired with its key, for metadata and packages" {
    subscribe entitled "$CERTIFICATE"
    run -0 fetch_packages
    grep -q 'app-1-1.* certificate$' VENDOR.log
}

@test "without a certificate, the error says where it was looked for and what else to do" {
    subscribe entitled "$CERTIFICATE"
    rm entitlement/*-key.pem
    refused
    says "needs its client certificate's key, but $PWD/entitlement/*-key.pem"
    rm -r entitlement
    refused
    says "needs a client certificate, but $PWD/entitlement/*.pem" "--mirror os=URL" "--root portable"
    [ ! -s VENDOR.log ]
    run -0 hpcpkg deps --resolve --mirror "os=$SERVER/os"
}

@test "a certificate that the server refuses is named" {
    subscribe entitled "$CERTIFICATE"
    rm entitlement/*
    certify entitlement/9
    refused
    says "client certificate $PWD/entitlement/9.pem is still valid"
}

@test "the server's certificate is checked" {
    certify ca
    subscribe entitled "$CERTIFICATE"
    refused
    says "cannot reach $VENDOR" certificate
    [ ! -s VENDOR.log ]
}

@test "a credentials file is used, and neither shown nor kept" {
    subscribe private "credentials: $PWD/credentials"
    run -0 fetch_packages -v --json
    never_says hunter2
    grep -q 'app-1-1.* login$' VENDOR.log
    run -1 grep -r hunter2 cache bundle
}

@test "credentials that are wrong, malformed or absent are named, not quoted" {
    subscribe private "credentials: $PWD/credentials"
    sed -i s/hunter2/hunter3/ credentials
    refused -v
    says 401 "the login in $PWD/credentials"
    never_says hunter3
    echo me:hunter3 >credentials
    run -1 hpcpkg deps --resolve
    says "contains no login" password=
    never_says hunter3
    rm credentials
    refused
    says "needs a login, but $PWD/credentials"
}

@test "a redirection within the server keeps the login" {
    subscribe moved/entitled "$CERTIFICATE"
    run -0 fetch_packages
}

@test "another server is shown nothing: not after a redirection, as a mirror, or by xml:base" {
    start_tls OTHER
    export CURL_CA_BUNDLE=$PWD/ca.pem
    echo "$OTHER" >www/away
    rpm_repo os <<<"app 1-1 base=$OTHER/os"
    subscribe away "$CERTIFICATE, credentials: $PWD/credentials"
    run -0 fetch_packages
    run -0 hpcpkg deps --resolve --mirror "os=$OTHER/moved/os"
    grep -q 'repomd.xml certificate login$' VENDOR.log
    grep -q '^/os/app-1-1' OTHER.log
    grep -q '^/moved/os/repodata' OTHER.log
    run -1 grep -E 'certificate|login' OTHER.log
}
