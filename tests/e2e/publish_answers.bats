#!/usr/bin/env bats
# What servers and proxies answer besides yes: logins, pauses, timeouts, sign-in pages and reasons.
# shellcheck disable=SC2030,SC2031,SC2034 # each test has its own REPO

load ../lib/publish
load ../lib/cli
load ../lib/depot

PAGE='<!DOCTYPE html><html><head><title>Campus gate</title><script>x()</script></head><body>Who are you?</body></html>'

setup_file() {
    would_run can_publish || return 0
    provide_builds
    stop_agent
}

setup() {
    can_publish
    isolate
    export HOME=$PWD HPCPKG_REPO_USER=deploy HPCPKG_REPO_PASSWORD=secret no_proxy=127.0.0.1
}

teardown() { stop_server; }

# rule MATCH STATUS [FIELDS]: the server's only rule; FIELDS are jq's, and may use $page.
rule() { rm -f script && add_rule "$@"; }

add_rule() {
    jq -nc --arg match "$1" --arg page "$PAGE" "{match: \$match, status: $2, ${3-}}" >>script
}

tree() { publish first:debian12 --unsigned; }
hosted() { publish first:debian12 --unsigned --packages-only; }
count() { grep -cE "$1" requests || true; }

@test "a Digest login works from the environment and from netrc, and the password stays here" {
    touch digest
    start_depot dav
    tree
    unset HPCPKG_REPO_USER HPCPKG_REPO_PASSWORD
    echo "machine 127.0.0.1 login deploy password secret" >.netrc
    repo remove duo-cpu-2026.12 --grace 0 --unsigned
    repo check
    [ "$(count '^DELETE .* 200')" -gt 0 ]
    run -1 grep Basic logins
    sed -i s/secret/wrong/ .netrc
    run -2 tree
    says "answers 401" "still valid"
}

@test "a Digest proxy before Nexus gets each POST whole" {
    touch digest
    start_depot repository/apt
    hosted
    cmp depot/repository/apt/pool/h/hpc-top-cpu-1.0/*.deb "$(built first debian12)"/packages/hpc-top-*
}

@test "a server that never asks for the login still gets it" {
    local status_for_guests
    start_depot artifactory/generic
    rule . 404 'guests: true'
    tree
    for status_for_guests in 401 403 200; do
        # shellcheck disable=SC2016 # jq expands it
        rule . "$status_for_guests" 'guests: true, body: $page'
        ln -sfn artifactory/generic depot/behind-proxy
        same "$(REPO=$DEPOT/behind-proxy ids | wc -l)" 1
    done
}

@test "a repository that is hidden from guests is not overwritten" {
    start_depot dav
    tree
    cp "$FOLDER/hpcpkg.ledger" ledger
    rule '^(GET|HEAD)' 404 'guests: true'
    run -2 publish blue:debian12 --unsigned
    says "hides hpcpkg.ledger" https://
    cmp ledger "$FOLDER/hpcpkg.ledger"
}

@test "a file that we wrote as a guest does not count as hidden" {
    touch open
    start_depot dav
    # Apache's answer for a missing folder.
    rule '^PUT .*deb$' 403 'times: 1'
    tree
    repo check
}

@test "a pause is kept, whether it is given in seconds, as a date or in Artifactory's message" {
    start_depot artifactory/debian
    rule '^GET .*base' 429 'times: 4, headers: {"Retry-After": "0"}'
    add_rule '^PUT .*base' 429 'times: 1, headers: {"Retry-After": "1"}'
    add_rule '^PUT .*top' 503 'times: 1,
        headers: {Date: "Mon, 01 Jan 2001 10:00:00 GMT", "Retry-After": "Mon, 01 Jan 2001 10:00:02 GMT"}'
    add_rule '^PUT .*stack' 403 'times: 1, body: ({errors: [{message: "Blocked, please try again in 1 seconds"}]} | tojson)'
    run -0 hosted
    says "Uploaded 8 packages"
    same "$(grep -oE 'waiting [0-9]+ s' <<<"$output")" "waiting 1 s" "waiting 2 s" "waiting 1 s"
}

@test "a pause of an hour is named, not waited for" {
    start_depot artifactory/debian
    rule ^PUT 429 'headers: {"Retry-After": "3600"}'
    run -2 hosted
    says "answers 429" "3600 s"
    [ "$(count ^PUT)" = 1 ]
}

@test "an upload that was stored, but not confirmed, is not sent again" {
    start_depot repository/apt
    rule ^POST 504 'times: 1, carry_out: true'
    add_rule ^POST 502 'times: 1, carry_out: true'
    run -0 hosted
    says "Uploaded 8 packages"
    [ "$(count ^POST)" = 8 ]
    # This one takes no file twice.
    REPO=$DEPOT/repository/yum
    rule '^PUT .*top' 0 'times: 1, carry_out: true'
    publish first:rocky9 --unsigned --packages-only
    [ "$(find depot/repository/yum -name '*.rpm' | wc -l)" = 8 ]
}

@test "one that was lost is sent again, and one that shows late counts" {
    start_depot repository/apt
    rule ^POST 504 'times: 1'
    hosted
    [ "$(find depot -name '*.deb' | wc -l)" = 8 ]
    REPO=$DEPOT/repository/yum
    rule '^PUT .*modulepath' 504 'times: 1, carry_out: true'
    add_rule '^GET .*modulepath' 404 'times: 2'
    publish first:rocky9 --unsigned --packages-only
    [ "$(count '^PUT .* 400')" = 1 ]
}

@test "a refusal after a timeout names both" {
    start_depot repository/apt
    rule ^POST 504 'times: 1'
    add_rule ^POST 400
    run -2 hosted
    says "answers 400" "earlier try ended with the status 504"
}

# shellcheck disable=SC2016 # jq expands $page
@test "a sign-in page is named, for any method, as a page or as a redirection" {
    local requests method
    start_depot artifactory/generic
    tree
    for requests in ^GET '^(HEAD|GET) .*deb$' ^PUT '^PUT .*deb$'; do
        cp -a depot before
        rule "$requests" 200 'body: $page, headers: {"Content-Type": "text/html"}'
        run -2 publish second:debian12 --unsigned
        says "a web page, not the repository" "Campus gate Who are you?" sign-in
        never_says "x()"
        rm -r depot && mv before depot
    done
    rule ^DELETE 200 'body: $page'
    run -0 publish second:debian12 --unsigned --keep 1 --grace 0
    says "could not be removed: a web page"
    REPO=$DEPOT/repository/apt
    rule ^POST 200 'body: $page'
    run -2 hosted
    says "a web page, not the repository, answers POST"
    for method in GET POST; do
        rule '/gate' 200 'body: $page'
        add_rule "^$method" 302 'headers: {Location: "/gate?ticket=1234"}'
        run -2 hosted
        says "redirected to $DEPOT/gate" sign-in
        never_says ticket
    done
}

@test "a sign-in service's 404 or JSON is neither a missing package nor another one" {
    start_depot repository/apt
    rule '^GET .*deb$' 302 'headers: {Location: "/gate"}'
    run -2 hosted
    says "redirected to $DEPOT/gate"
    rule ^GET 200 'body: "{}"'
    run -2 hosted
    says "is not a package" sign-in
    [ "$(count ^POST)" = 0 ]
}

# gives_reason STATUS FIELDS REASON
gives_reason() {
    rule ^PUT "$1" "$2"
    run -2 hosted
    says "answers $1" "The server says: $3"
    one_error
}

@test "the server's reason is quoted from JSON, XML, HTML, text and the status line" {
    start_depot artifactory/debian
    gives_reason 409 'body: ({errors: [{status: 409, message: "Path is \"shut\""}]} | tojson)' 'Path is "shut"'
    gives_reason 400 'body: ([{id: "*", message: "One"}, {message: "Two"}] | tojson)' "One; Two"
    gives_reason 403 'body: "<?xml version=\"1.0\"?><Error><Message>Over quota</Message></Error>"' "Over quota"
    gives_reason 402 'body: "<html><style>p {}</style><p>Pay &amp;\n stay</p>"' "Pay & stay"
    gives_reason 413 'body: "Disk \u001b[2Jfüll 满\n"' "Disk [2Jfüll 满"
    gives_reason 400 'phrase: "No updates in here"' "No updates in here"
    gives_reason 500 'body: ("long " * 20000)' "long long"
    [ ${#output} -lt 1500 ]
}

@test "a login that the server repeats is not shown" {
    local basic
    basic=$(printf deploy:secret | base64)
    start_depot artifactory/debian
    gives_reason 403 "body: \"secret, $basic?\"" '***, ***?'
    unset HPCPKG_REPO_USER HPCPKG_REPO_PASSWORD
    HPCPKG_REPO_TOKEN=sesame gives_reason 403 'phrase: "Not sesame"' 'Not ***'
    echo "machine 127.0.0.1 login deploy password secret" >.netrc
    gives_reason 403 'body: "Not secret"' 'Not ***'
}
