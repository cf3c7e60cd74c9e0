# Build roots, made and used by a user with one UID.

load ../lib/recipes

setup() { isolate; }

teardown() { [ -z "${folder-}" ] || rm -rf "$folder"; }

# Root becomes a user whom nothing knows, so there are no subordinate UIDs either.
as_ordinary_user() {
    local id=54321
    if [ "$(id -u)" = 0 ]; then
        while getent passwd "$id" >/dev/null; do id=$((id + 1)); done
        chown -R "$id:$id" .
        HOME=$PWD setpriv --reuid "$id" --regid "$id" --clear-groups "$@"
    else
        "$@"
    fi
}

@test "an ordinary user makes a Debian root from nothing, and builds with CMake in it" {
    need_debian_archive
    need_program setpriv
    # That user may be able to read neither the checkout nor bats' folders.
    folder=$(mktemp -d)
    cd "$folder"
    cp -r "$PROJECT"/{hpcpkg,deps,templates} .
    recipe counter "$FIXTURES/counter" <<<'build: {system: cmake, flags: [-DCOUNT=42]}
expect: [lib/libcount.so, lib/cmake/counter/counter.cmake]'
    XDG_CONFIG_HOME=$folder run -0 as_ordinary_user \
        ./hpcpkg build --distro debian12 --stack counter --cache cache
    local root=(cache/v1/roots/*/tree)
    same "$(find "${root[@]}" ! -type l -perm /6002)" ""
    same "$(dpkg-query --admindir="${root[0]}/var/lib/dpkg" -W -f '${Status}\n' | sort -u)" \
        "install ok installed"
    same "$(dpkg-deb -c "$(result counter-cpu)"/packages/hpc-counter-cpu-1.0_* |
        awk '{ print $2 }' | sort -u)" root/root

    unpack_debs "$(result counter-cpu)" unpacked
    chown -R "$(id -u)" .
    run -0 on_node "${root[0]}" --mount unpacked/opt /opt /opt/hpc/cpu/counter/1.0/bin/counter
    [ "$output" = 42 ]
}

@test "a portable build's program runs on the target's glibc, with no trace of the toolchain" {
    need_program micromamba
    pair_recipes
    scripted probe 'uses: [greeter]' <<<'greeter >said; getconf GNU_LIBC_VERSION >>said'
    stack probe 'hello: "1.0", greeter: "2.0", probe: "1.0"'
    build probe "${ROCKY[@]}"
    local report package
    report=$(result probe-cpu)/report.json
    same "$(jq -r '.root | .kind, .glibc, (.gcc | split(".")[0])' "$report")" portable 2.34 11
    mkdir unpacked
    for package in "$(result probe-cpu)"/packages/*; do
        bsdtar -xf "$package" -C unpacked
    done
    same "$(cat unpacked/opt/hpc/cpu/probe/1.0/said)" "hello, cluster" "glibc 2.34"
    run -1 grep -r -e hpcpkg-build -e conda unpacked
}
