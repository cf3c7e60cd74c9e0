# What the tests of the command line share.
# shellcheck disable=SC2154 # bats sets output, stderr and status

# shellcheck source=tests/lib/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"

# As isolate, with an empty cache that shares nothing.
isolate_fully() {
    isolate "$BATS_TEST_TMPDIR"
    rm -r "$HPCPKG_CACHE"
}

sum_of() { sha256sum "$1" | cut -d ' ' -f 1; }

# new_source NAME: the folder NAME-1.0, and www/NAME-1.0.tar.gz.
new_source() {
    mkdir -p "$1-1.0" www
    echo "Use $1 freely." >"$1-1.0/LICENSE"
    # shellcheck disable=SC2016 # make expands them
    printf 'all:\ninstall:\n\tinstall -D -m 644 LICENSE $(DESTDIR)$(PREFIX)/share/%s.txt\n' "$1" \
        >"$1-1.0/Makefile"
    tar -czf "www/$1-1.0.tar.gz" "$1-1.0"
}

# new_recipe NAME [URL]: a source, and a recipe and a stack for it in specs/.
new_recipe() {
    new_source "$1"
    mkdir -p specs/stacks
    cat >"specs/$1.yaml" <<END
name: $1
summary: A greeting
license: MIT
versions:
  "1.0":
    url: ${2:-file://$PWD/www/$1-1.0.tar.gz}
    sha256: $(sum_of "www/$1-1.0.tar.gz")
needs: [cc]
build:
  system: make
expect: [share/$1.txt]
END
    printf 'name: %s\nversion: "1"\ncomponents: {%s: "1.0"}\n' "$1" "$1" >"specs/stacks/$1.yaml"
}

# new_distro: the distro `toy` in specs/, and its unsigned index in www/toy. It can be solved for
# in no time, but not built in.
new_distro() {
    local name index=www/toy/dists/toy/main/binary-amd64/Packages
    mkdir -p specs/deps/keys "${index%/*}"
    for name in binutils dpkg-dev file gcc libc6-dev make patch; do
        printf 'Package: %s\nVersion: 7.7\nArchitecture: amd64\nFilename: %s.deb\nSHA256: %064d\n\n' \
            "$name" "$name" 1
    done >"$index"
    printf 'Codename: toy\nSHA256:\n %s 1 main/binary-amd64/Packages\n' "$(sum_of "$index")" \
        >www/toy/dists/toy/Release
    cat >specs/deps/toy.yaml <<END
name: toy
extends: debian
summary: Toy
dist: toy
values: {suite: toy}
base: []
repos:
  debian: {url: "file://$PWD/www/toy", keys: [toy.asc]}
END
}

# sign_distro: signs toy's index with a new key, which toy then trusts.
sign_distro() {
    local home status=0
    # The path of the agent's socket must be short.
    home=$(mktemp -d)
    local gpg=(gpg --homedir "$home" --batch --quiet --yes)
    "${gpg[@]}" --passphrase '' --quick-generate-key toy@example.org ed25519 sign never &&
        "${gpg[@]}" --armor --export >specs/deps/keys/toy.asc &&
        "${gpg[@]}" --clearsign --output www/toy/dists/toy/{InRelease,Release} || status=$?
    gpgconf --homedir "$home" --kill gpg-agent
    rm -rf "$home"
    return "$status"
}

# Serves www/ at $SERVER, logging to `requests`. Nothing listens at $CLOSED.
start_server() {
    local open closed
    mkdir -p www
    touch requests
    mkfifo ports
    python3 "$PROJECT/tests/lib/server.py" "$PWD/www" "$PWD/requests" >ports 2>server.log 3>&- &
    SERVER_PID=$!
    read -r open closed <ports
    export SERVER=http://127.0.0.1:$open CLOSED=http://127.0.0.1:$closed
    # A proxy of the host's stays in use for its mirrors.
    export no_proxy=127.0.0.1${no_proxy:+,$no_proxy}
}

stop_server() {
    [ -z "${SERVER_PID:-}" ] || kill "$SERVER_PID"
}

# json FILTER: the last `run` printed one JSON document, of which this is true.
json() {
    jq --exit-status --slurp "length == 1 and (.[0] | $1)" <<<"$output" >/dev/null ||
        { echo "not true of the output: $1" >&2 && return 1; }
}

# one_error: the last `run` printed one error, and a next step under it.
one_error() {
    [ "$(grep -c '^hpcpkg: ' <<<"$output")" = 1 ]
    grep -A 1 '^hpcpkg: ' <<<"$output" | grep -q '^  [^ ]\|^    '
}
