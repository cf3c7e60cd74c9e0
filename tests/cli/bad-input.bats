#!/usr/bin/env bats
# Bad input gets one error with the next step, before any work, and leaves nothing behind.

load ../lib/cli

setup() {
    isolate_fully
    new_recipe hello
    export HPCPKG_SPECS=specs HPCPKG_DISTRO=debian12 HPCPKG_STACK=hello
    # Input that slipped through would fail here, with another status.
    export HPCPKG_MIRROR="debian=file://$PWD/absent rocky=file://$PWD/absent"
}

refused() {
    run -1 hpcpkg build "$@"
    one_error
    [ ! -e out ]
    [ ! -e cache ]
}

@test "an unknown distro, also after a good one" {
    refused --distro debain12
    says "unknown distro 'debain12'" "Did you mean 'debian12'?" "hpcpkg list distros"
    refused --distro debian12,plan9
    says "unknown distro 'plan9'"
    refused --distro ''
    says "--distro is empty"
}

@test "an unknown stack or site" {
    refused --stack mpi-debain
    says "unknown stack 'mpi-debain'" "Did you mean 'mpi-debian'?"
    refused --site restrcted
    says "Did you mean 'restricted'?"
    refused --stack ./absent.yaml
    says "there is no stack file ./absent.yaml"
    cp specs/stacks/hello.yaml mine.yaml
    refused --stack mine.yaml
    says "write ./mine.yaml"
}

@test "an unknown GPU, also after a good one" {
    refused --gpu none,rcom
    says "--gpu rcom" "Did you mean 'rocm'?"
    refused --gpu rocm,
    says "--gpu: 'rocm,' is not valid"
}

@test "an unknown component or version" {
    refused --set helo=1.0
    says "Did you mean 'hello'?"
    refused --set hello=1.00
    says "no checksum is known for hello 1.00" "Known: 1.0."
    refused --source www/hello-1.0.tar.gz
    says "NAME=VALUE" hello
    refused --mirror debain=file:///absent
    says "Did you mean 'debian'?"
}

@test "a value of the wrong form" {
    for option in --jobs=0 --jobs=many --release=0 --release=hello=x --variant=A_b --root=nativ; do
        refused "$option"
        says "'${option##*=}' is not valid" "It must be"
    done
    HPCPKG_REFRESH=maybe refused
    says "HPCPKG_REFRESH: 'maybe'" "true or false"
    SOURCE_DATE_EPOCH=today refused
    says "SOURCE_DATE_EPOCH: 'today'"
}

@test "a mirror that is no URL, whose password is not shown" {
    refused --mirror debian=me:hunter2@127.0.0.1/debian
    says "--mirror debian" https://
    never_says hunter2
}

@test "a bad prefix" {
    for prefix in opt/hpc '/opt/my hpc' /opt/../etc /opt/a:b / /proc/hpc //dev; do
        refused --prefix "$prefix"
        says "--prefix: '$prefix' is not valid"
    done
    sed -i 's|"1.0"|{version: "1.0", prefix: /dev/hello}|' specs/stacks/hello.yaml
    refused
    says "specs/stacks/hello.yaml:3" /dev/hello
}

@test "a mistyped key in a recipe, a stack, a site or a config file" {
    echo 'distor: rocky9' >hpcpkg.yaml
    refused
    says "hpcpkg.yaml:1: unknown key 'distor'" "Did you mean 'distro'?"
    rm hpcpkg.yaml
    printf 'name: here\nsettings:\n  prefx: /sw\n' >site.yaml
    refused --site ./site.yaml
    says "site.yaml:3: unknown key 'prefx'" "Did you mean 'prefix'?"
    sed -i s/system:/sytem:/ specs/hello.yaml
    refused
    says "specs/hello.yaml:10: unknown key 'sytem'" "Did you mean 'system'?"
    sed -i s/components:/component:/ specs/stacks/hello.yaml
    refused
    says "specs/stacks/hello.yaml:3: unknown key 'component'" "Did you mean 'components'?"
}

@test "a setting without its value, or with several" {
    for value in '' '~'; do
        echo "gpu: $value" >hpcpkg.yaml
        refused
        says "hpcpkg.yaml:1: gpu is empty"
    done
    echo 'stack: [mpi, mpich]' >hpcpkg.yaml
    refused
    says "takes one value" "NAME|PATH"
}

@test "a duplicate key" {
    echo 'needs: [cxx]' >>specs/hello.yaml
    refused
    says "specs/hello.yaml:12: duplicate key 'needs'" "also at specs/hello.yaml:8"
}

@test "an unknown need or condition" {
    cp specs/hello.yaml good.yaml
    sed -i 's/\[cc\]/[cc, fortan]/' specs/hello.yaml
    refused
    says specs/hello.yaml: "Did you mean 'fortran'?"
    { cat good.yaml && echo 'when: {rcom: {flags: [x]}}'; } >specs/hello.yaml
    refused
    says "specs/hello.yaml:12: unknown condition 'rcom'" "Did you mean 'rocm'?"
}

@test "a component that uses itself, or one that the stack lacks" {
    echo 'uses: [hello]' >>specs/hello.yaml
    refused
    says "hello uses hello"
    sed -i 's/uses: .*/uses: [ucx]/' specs/hello.yaml
    refused
    says "hello uses ucx, which the stack hello lacks"
}

@test "an archive with the wrong checksum" {
    local pinned
    pinned=$(sum_of www/hello-1.0.tar.gz)
    echo more >>www/hello-1.0.tar.gz
    refused --source hello=www/hello-1.0.tar.gz
    says "wrong checksum" "expected $pinned" "found    $(sum_of www/hello-1.0.tar.gz)" --set
    refused --source-dir www
    says "wrong checksum"
}

@test "a source that is missing, empty or already configured" {
    refused --source hello=absent.tar.gz
    says "there is no absent.tar.gz"
    refused --source-dir absent
    says "there is no folder absent"
    mkdir empty
    refused --source hello=empty
    says "empty contains no sources"
    touch hello-1.0/config.status
    refused --source hello=hello-1.0
    says "make distclean"
}

@test "a source folder that holds the cache or the results" {
    refused --source hello=.
    says "is inside" --cache
    refused --source hello=hello-1.0 --out hello-1.0/out
    says "is inside" --out
}

@test "a missing or incomplete SDK" {
    refused --gpu rocm --gpu-sdk absent
    says "there is no folder absent" "ROCm SDK"
    mkdir -p sdk/{include/hip,include/hsa,lib}
    touch sdk/include/{hip/hip_runtime.h,hsa/hsa.h} sdk/lib/libamdhip64.so
    refused --gpu rocm --gpu-sdk rocm=sdk
    says "it has no lib/libhsa-runtime64.so"
    touch sdk/lib/libhsa-runtime64.so
    refused --gpu rocm --gpu-sdk sdk
    says "cannot tell the ROCm version"
}

@test "an --out or a --cache that cannot be a folder" {
    touch file
    refused --out file/out
    says "cannot write results in $PWD/file" --out
    run -2 hpcpkg build --cache file
    one_error
    says "$PWD/file" --cache
}

@test "a portable root without micromamba" {
    run -1 env PATH="$PWD/absent" "$PROJECT/hpcpkg" build --distro rocky9 --root portable
    one_error
    says "micromamba is not installed" https://mamba.readthedocs.io "put it on PATH"
    [ ! -e out ]
    [ ! -e cache ]
}
