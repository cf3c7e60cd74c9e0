#!/usr/bin/env bats
# What the last release showed in its manual and in --help still exists.

load ../lib/cli
load ../lib/released

setup_file() {
    would_run need_history || return 0
    provide_released
}

setup() {
    need_history
    isolate
    released_cache old-cache
}

# none_lost LEAST OLD NEW: the file OLD has at least that many lines, and NEW has them all.
none_lost() {
    [ "$(sort -u "$2" | wc -l)" -ge "$1" ]
    diff /dev/null <(comm -23 <(sort -u "$2") <(sort -u "$3"))
}

# options_of PROGRAM: lines of a command and one of its options or subcommands. "=" marks a value.
options_of() {
    local command
    for command in $("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        "$1" "$command" --help >help.txt
        {
            sed -nE 's/^ +(-., )?(--[a-z0-9-]+) [A-Z[].*/\2=/p' help.txt
            sed -nE 's/^ +(-., )?(--[a-z0-9-]+).*/\2/p' help.txt
            sed -nE 's/^ +(-., --[a-z0-9-]+).*/\1/p' help.txt
            sed -n '1s/.*OPTION...]//p' help.txt | grep -oE '[a-z]+' || true
        } | sed "s/^/$command /"
    done
}

@test "every command has all its options" {
    options_of "$RELEASED/hpcpkg" >old
    options_of "$PROGRAM" >new
    none_lost 300 old new
}

# The schemas may have new names, so each is matched by its keys. A `tuning` is accepted with any keys.
@test "every map of hpcpkg-formats(5) has a schema with all its keys" {
    awk '/^\.\\" schema: /  { struct = $3 }
         tag && struct !~ /^(none|Tuning|Precompiled)$/ { gsub(/\\|,|\*/, ""); for (i = 2; i <= NF; i++) print struct, $i }
         { tag = /^\.TP/ }' "$RELEASED/packaging/hpcpkg-formats.5" >old
    find "$PROJECT/src" -name '*.c' -exec cat {} + | tr -d '\n' | grep -oP 'FIELD\(\w+,\s*"[^"]+' |
        sed -E 's/FIELD\((\w+),\s*"/\1 /' >new
    [ "$(wc -l <old)" -gt 250 ]
    jq -rn --rawfile old old --rawfile new new '
        def maps: split("\n") | map(split(" ") | select(length == 2)) | group_by(.[0]) |
            map({name: .[0][0], keys: map(.[1])});
        ($new | maps) as $schemas | $old | maps[] | . as $map |
        [$schemas[] | $map.keys - .keys] | min_by(length) | select(length > 0) |
        "\($map.name) has lost \(join(", "))"' >lost
    diff /dev/null lost
}

@test "the released recipes, stacks, sites and distro files pass lint" {
    cp -r "$RELEASED/specs" "$RELEASED/deps" .
    mv deps specs
    run -0 hpcpkg lint specs
    says "errors: 0"
}

# both ARGUMENT...: old.json and new.json.
both() {
    HPCPKG_CACHE=old-cache released "$@" --json --quiet >old.json
    hpcpkg "$@" --json --quiet >new.json
}

@test "list shows every distro, stack, recipe and site, with the same keys" {
    for kind in distros stacks specs sites; do
        both list $kind
        has_same_keys old.json new.json
        jq -r '.[] | arrays[].name' old.json >old
        jq -r '.[] | arrays[].name' new.json >new
        none_lost 2 old new
    done
}

@test "the JSON of deps, site, lint and clean keeps its keys" {
    new_recipe hello
    echo 'features: {idle: Nothing asks for it}' >>specs/hello.yaml
    for command in 'deps --distro rocky9 --gpu rocm' 'site --site restricted' 'lint specs' 'clean --dry-run'; do
        # shellcheck disable=SC2086 # several words
        both $command
        has_same_keys old.json new.json
    done
}

names_in() { jq -r '.builds[] | .name, (.components[] | .prefix, .module, .settings)' "$1"; }

@test "UCX, libfabric, the MPIs, mpi-check and the stacks keep their names and paths" {
    need_debian_archive
    local options
    while read -ra options; do
        both build --dry-run --distro debian12 --site restricted "${options[@]}"
        has_same_keys old.json new.json
        names_in old.json >old
        names_in new.json >new
        none_lost 8 old new
    done <<END
--stack mpi --gpu none,rocm
--stack mpi --network ofi --variant blue
--stack mpi-classic
--stack mpi-latest --prefix /sw
--stack mpich
END
}

@test "its lock of MPICH with a GPU still builds that MPICH, without a GPU's compiler or PMIx" {
    need_debian_archive
    released fetch --quiet --cache old-cache --distro debian12 --site restricted --stack mpich-debian \
        --gpu rocm --to bundle
    run -0 --separate-stderr hpcpkg build --dry-run --json --site restricted --lock bundle/locks/*.yaml
    json '.builds[0].components[] | select(.name == "mpich") |
        .version == "4.0.2" and (.flags | index("--without-hip") and all(test("pmix") | not))'
}
