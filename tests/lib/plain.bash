# The build of the script that hpcpkg replaces, for the benchmark and for the comparison of the two.
# Each function takes a RESULT with ROCm for Debian 12, built in TEST_CACHE's roots.

root_packages() {
    "$PROJECT/hpcpkg" deps --site restricted --distro debian12 --json | jq -r '.packages[]'
}

# plain_folder RESULT: where the script's /opt is kept.
plain_folder() {
    echo "$TEST_CACHE/plain/$({ jq -r .root.key "$1/report.json" && cat "$PROJECT/tests/bench/plain.sh"; } |
        sha256sum | cut -c-16)"
}

# ready_plain RESULT: adds its sources to ./plain, which has a root of the build's packages.
ready_plain() {
    local name sha256 names
    mapfile -t names < <(root_packages)
    mkdir -p plain/sources
    # MPICH's configure needs Python.
    [ -d plain/root ] ||
        cp -a "$("$PROJECT/.build/tests/tools/node" make "$TEST_CACHE" debian12 "${names[@]}" python3)" plain/root
    cp "$PROJECT/tests/bench/plain.sh" plain/sources
    while read -r name sha256; do
        cp -f "$TEST_CACHE/v1/downloads/$sha256" "plain/sources/$name"
    done < <(jq -r '.components[] | select(.name != "mpi-check") | "\(.name) \(.source.sha256)"' "$1/report.json")
}

# on_plain RESULT NODE COMMAND...: with the build's SDK where the script takes it to be.
on_plain() {
    "$PROJECT/.build/tests/tools/node" enter "$2" --mount \
        "$TEST_CACHE/v1/sdks/$(jq -r '.sdks[0].key' "$1/report.json")/view" /srv "${@:3}"
}

# run_plain RESULT NAME...: after ready_plain.
run_plain() {
    on_plain "$1" "$PWD/plain/root" --mount "$PWD/plain/sources" /mnt \
        env TAR_OPTIONS=--no-same-owner bash /mnt/plain.sh "${@:2}" >plain/log 2>&1 </dev/null ||
        { tail -n 30 plain/log >&2 && return 1; }
}

# keep_plain RESULT: after run_plain.
keep_plain() {
    local kept
    kept=$(plain_folder "$1")
    mkdir -p "${kept%/*}"
    [ -d "$kept" ] || { mv plain/root/opt "$kept.$$" && mv -T "$kept.$$" "$kept"; }
    rm -rf plain
}

# node_with_both RESULT NODE: the build root's packages and ROCm's runtime, with the script's
# /opt/ucx and /opt/mpi and with hpcpkg's packages.
node_with_both() {
    local package names root
    mapfile -t names < <(root_packages)
    root=$("$PROJECT/.build/tests/tools/node" make "$TEST_CACHE" debian12 "${names[@]}" libamdhip64-5)
    cp -a "$root" "$2"
    cp -a "$(plain_folder "$1")"/* "$2/opt"
    for package in "$1"/packages/*.deb; do
        [[ $package == *-doc_* ]] || dpkg-deb --extract "$package" "$2"
    done
}
