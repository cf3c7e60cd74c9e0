#!/usr/bin/env bats
# Input far beyond real use is refused, within a cap on memory and on processor time.

load ../lib/cli

setup() {
    isolate_fully
    new_recipe hello
    new_distro
    export HPCPKG_SPECS=specs HPCPKG_DISTRO=toy HPCPKG_STACK=hello
}

# The sanitizers need terabytes of addresses, so this is the plain program.
capped() { prlimit --as=1000000000 --cpu=30 --fsize=100000000 "$PROJECT/hpcpkg" "$@"; }

# refused STATUS WORDS ARGUMENT...
refused() {
    run "-$1" capped "${@:3}"
    one_error
    says "$2"
}

@test "a huge file, or one without end" {
    truncate --size 100G huge
    refused 1 "huge: larger than 8 MiB" build --stack ./huge
    refused 1 "huge: larger than 8 MiB" build --lock huge
    ln -s /dev/zero hpcpkg.yaml
    refused 1 "hpcpkg.yaml: larger than 8 MiB" build
    rm hpcpkg.yaml
    unset HPCPKG_DISTRO
    refused 1 "/dev/zero: larger than 8 MiB" build --os-release /dev/zero
    mkdir result
    mv huge result/report.json
    refused 1 "report.json: larger than 256 MiB" verify result
}

@test "deep nesting, in YAML and in JSON" {
    mkdir result
    head -c 1000000 /dev/zero | tr '\0' '[' | tee result/report.json >specs/hello.yaml
    refused 1 "specs/hello.yaml:1: nested more than 32 deep" build
    refused 1 "report.json is damaged: nesting too deep" verify result
}

@test "aliases of aliases, of a long text, and merged into each other" {
    local i
    for i in {1..40}; do
        echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1)), *a$((i - 1))]"
    done | sed '1i a0: &a0 x' >specs/hello.yaml
    refused 1 "more than 200000 values once aliases are expanded" build
    sed -i -E 's/\[.*\]/{<<: &}/; 1s/x$/{x: y}/' specs/hello.yaml
    refused 1 "more than 200000 values once aliases are expanded" build

    new_recipe hello
    printf 'flags: [&a %01000000d%s]\n' 0 "$(printf ', *a%.0s' {1..50000})" >>specs/hello.yaml
    refused 1 "specs/hello.yaml:12: more than 16 MiB of text once aliases are expanded" build
}

@test "millions of values, keys or documents" {
    yes -- '- x' | head -n 2000000 >specs/hello.yaml
    refused 1 "more than 200000 values" build
    yes -- --- | head -n 2000000 >specs/hello.yaml
    refused 1 "more than 200000 values" build
    seq -f '%.0f: x' 500000 >specs/hello.yaml
    refused 1 "specs/hello.yaml:5001: more than 5000 keys in one map" build
}

@test "a template whose sections multiply, and print nothing" {
    mkdir specs/templates
    touch hello-1.0/{a.c,b.cpp,c.f90,configure,configure.ac}
    {
        printf '{{#needs}}%.0s' {1..15}
        printf '{{#absent}}{{/absent}}%.0s' {1..100000}
        printf '{{/needs}}%.0s' {1..15}
    } >specs/templates/recipe.yaml
    refused 1 "recipe.yaml: the template expands to more than 256 MiB or 10000000 tags" \
        new other hello-1.0
}

@test "an archive with a file of a terabyte is refused before that is written" {
    python3 -c 'import sys, tarfile
member = tarfile.TarInfo("huge")
member.size = 10**12
sys.stdout.buffer.write(member.tobuf() + bytes(10**6))' | gzip >huge-1.0.tar.gz
    refused 2 "cannot unpack huge-1.0.tar.gz: it contains more than 250.0 GB" new huge huge-1.0.tar.gz
}
