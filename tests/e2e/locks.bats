#!/usr/bin/env bats
# --lock, --offline, and bundles for closed networks.

load ../lib/recipes
load ../lib/sdks

setup() {
    need_debian_archive
    isolate
    hello_recipe
}

sums() { (cd "$1/packages" && sha256sum -- *); }

locked() { hpcpkg build --specs specs --lock lock.yaml "$@"; }

# closed OPTION...: builds with no network, an empty cache, and the folder `bundle` read-only.
closed() {
    bwrap --unshare-user --unshare-net --cap-add ALL --dev-bind / / \
        --ro-bind "$PWD/bundle" "$PWD/bundle" "$PROGRAM" build --specs specs \
        --bundle bundle --cache "$PWD/inside" --out closed "$@"
}

fetch() { hpcpkg fetch --specs specs --stack hello --to bundle "$@"; }

@test "a lock alone gives the same packages, without solving, whatever the config file says" {
    build hello --gpu rocm --variant blue --prefix /opt/site --gpu-runtime /sw/rocm --release 3
    cp "$(result hello-rocm5-blue)/lock.yaml" .
    printf 'distro: debian13\ngpu: none\nvariant: red\nrefresh: true\n' >hpcpkg.yaml
    run -0 locked --out again
    never_says "resolve "
    same "$(sums "$(result hello-rocm5-blue again)")" "$(sums "$(result hello-rocm5-blue)")"
    cmp lock.yaml "$(result hello-rocm5-blue again)/lock.yaml"
    run -1 locked --gpu-runtime /elsewhere
    says --gpu-runtime /sw/rocm
    run -0 locked --out again --release 4
    says 1.0-4.debian12
}

@test "a flag that contradicts the lock is an error, and one that agrees is not" {
    build hello
    cp "$(result hello-cpu)/lock.yaml" .
    stack other 'hello: "1.0"'
    sed -i 's|^versions:|url: file:///hello-{{version}}.tar.gz\n&|' specs/hello.yaml
    echo '{name: tuned, components: {hello: {flags: [--enable-more]}}}' >tuned.yaml
    local flags
    for flags in "--site ./tuned.yaml" "--distro debian13" "--gpu rocm" "--stack other" "--root portable" \
        "--variant x" "--prefix /opt/x" --no-fortran --refresh \
        "--source hello=$FIXTURES/hello" "--set hello=2.0 --sha256 hello=$(printf %064d 1)"; do
        # shellcheck disable=SC2086 # several words
        run -1 locked $flags
        says "${flags%% *}" --lock
    done
    run -0 locked --distro Bookworm --gpu none --stack specs/stacks/hello.yaml --set hello=1.0
}

@test "a recipe that has moved on from the lock is an error" {
    build hello
    cp "$(result hello-cpu)/lock.yaml" .
    cp specs/hello.yaml as-locked.yaml
    sed -i 's/needs: \[cc\]/needs: [cc, zlib]/' specs/hello.yaml
    run -1 locked
    says "the root's packages" zlib1g-dev
    sed "s/sha256: .*/sha256: $(printf %064d 1)/" as-locked.yaml >specs/hello.yaml
    run -1 locked
    says "hello's source"
}

@test "a locked package that the mirror no longer has fails the build; none is taken in its place" {
    build hello
    sed -E "/name: \"?make\"?$/,/sha256/ { s|(path: .*)make_|\1gone_|; s/[0-9a-f]{64}/$(printf %064d 1)/ }" \
        "$(result hello-cpu)/lock.yaml" >lock.yaml
    run -2 locked --out again
    says /gone_ "without --lock"
    [ ! -e again/debian12 ]
}

@test "what is no lock, or a damaged one, is refused" {
    build hello
    local good
    good=$(result hello-cpu)/lock.yaml
    cp specs/hello.yaml lock.yaml
    run -1 locked
    says "is no lock"
    sed -E 's/^format: .*/format: 3/' "$good" >lock.yaml
    run -1 locked
    says "lock format '3'"
    sed -E 's/^arch: .*/arch: riscv64/' "$good" >lock.yaml
    run -1 locked
    says riscv64
    sed -E '0,/repo: .*/ s//repo: elsewhere/' "$good" >lock.yaml
    run -1 locked
    says "repository 'elsewhere'"
    head -n -2 "$good" >lock.yaml
    run -1 locked
    says "lacks packages"
}

@test "--offline builds from the cache, and names what it lacks" {
    build hello
    run -0 build hello --offline --variant again
    run -2 build hello --offline --cache empty
    says "--offline: the cache lacks" "hpcpkg fetch"
    need_program micromamba
    run -2 build hello --offline --cache empty "${ROCKY[@]}"
    says "--offline: the cache has no solution"
}

@test "a bundle builds the same packages in a closed network, with an SDK that exists only there" {
    build hello --gpu rocm
    run -0 fetch --distro debian12 --gpu rocm,dtk
    says "hpcpkg build --bundle bundle --specs specs" "DTK is not put into the bundle"
    rm -r sources
    run -0 closed --gpu rocm
    same "$(sums "$(result hello-rocm5 closed)")" "$(sums "$(result hello-rocm5)")"

    mock_dtk "$PWD/opt"
    DTKROOT=$PWD/opt/dtk run -0 closed
    ls closed/*/*/*/packages/hpc-hello-{dtk25,rocm5}-1.0-gpu_*
    mock_rocm rocm
    run -0 closed --gpu rocm --gpu-sdk rocm --prefix /opt/site
    says hpc-hello-rocm6-1.0-gpu_

    run -1 closed --distro debian13
    says "nothing for debian13, only for debian12"
    run -1 closed --gpu cuda
    says "fetch this too"
}

@test "a bundle of a portable root and of CUDA builds in a closed network" {
    need_program micromamba
    scripted core 'when: {cuda: {expect: [lib/cuda.so]}}' <<<'library lib/cuda.so -L/hpcpkg-build/sdk/cuda/lib -lcudart'
    local selection=(--stack core "${ROCKY[@]}" --gpu cuda --gpu-sdk-from conda-forge)
    build core "${selection[@]}"
    run -0 fetch "${selection[@]}"
    says "and micromamba"
    rm -r sources
    run -0 closed
    same "$(sums "$(result core-cuda12 closed)")" "$(sums "$(result core-cuda12)")"
}

@test "a bundle with a damaged or a missing file is refused, and fetching again fixes it" {
    fetch --distro debian12
    local source
    source=bundle/files/$(sha256sum <sources/hello-1.0.tar.gz | cut -c -64)
    mv sources elsewhere
    echo damaged >"$source"
    run -2 closed
    says "wrong checksum"
    mv elsewhere sources
    fetch --distro debian12
    cmp "$source" sources/hello-1.0.tar.gz
    rm -r inside
    find bundle/files -size +1000k -delete
    run -2 closed
    says "the bundle $PWD/bundle lacks"
    rm -r bundle/locks
    run -1 closed
    says "is not a bundle"
}

@test "a bundle of a source folder builds with that folder alone, and a replaced lock still builds" {
    fetch --distro debian12 --root host --variant first
    run -0 fetch --distro debian12 --root host --source "hello=$FIXTURES/hello"
    says "--source hello=$FIXTURES/hello" "earlier lock for this build is now bundle/locks/replaced/"
    hpcpkg build --specs specs --bundle bundle --lock bundle/locks/replaced/*.yaml
    [ -d "$(result hello-cpu-first)" ]
    run -1 hpcpkg build --specs specs --bundle bundle --dry-run
    says "hello's source (--source)"
}

@test "a lock is not built without its site's flags, unless that is asked for" {
    echo '{name: ours, extends: [restricted], components: {hello: {flags: [CPPFLAGS=-DOURS]}}}' >ours.yaml
    build hello --site ./ours.yaml
    unset HPCPKG_SITE
    local lock=(build --specs specs --lock "$(result hello-cpu)/lock.yaml" --dry-run --json -q)
    run -1 hpcpkg "${lock[@]}"
    says "was made with the site ours, which is not here" "--site PATH"
    hpcpkg "${lock[@]}" --site ./ours.yaml | jq -e '.builds[0].components[0].flags | index("CPPFLAGS=-DOURS")'
    hpcpkg "${lock[@]}" --site none | jq -e '.builds[0].components[0].flags == ["--disable-static"]'
}

@test "a lock from before a stack gained a tool still builds, without it" {
    build hello
    cp "$(result hello-cpu)/lock.yaml" .
    cp -r "$FIXTURES/scripted" specs/tool
    echo 'put share/tool' >specs/tool/script
    echo '{name: tool, summary: Tool, license: MIT, versions: {"2": {folder: tool}},
        accompanies: hello, build: {system: make}}' >specs/tool.yaml
    stack hello 'hello: "1.0", tool: "2"'
    run -0 build hello --out with
    says hpc-tool-cpu-2.hello1.0_2-1 "module load hello-cpu/1.0"
    never_says "no checksum covers"
    locked --out again
    same "$(sums "$(result hello-cpu again)")" "$(sums "$(result hello-cpu)")"
}
