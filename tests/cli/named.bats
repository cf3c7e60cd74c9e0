#!/usr/bin/env bats
# A part of a stack, chosen by the names of components. Nothing is built.

load ../lib/cli

# more NAME YAML: adds to a recipe.
more() { echo "$2" >>"specs/$1.yaml"; }

# stack NAME YAML
stack() { printf 'name: %s\nversion: "1"\n%s\n' "$1" "$2" >"specs/stacks/$1.yaml"; }

# The site's stack `base` has two MPIs to choose from, and `libs` extends it.
setup() {
    local name
    isolate_fully
    new_distro
    for name in wire alpha beta maths tool files grid solver extra; do
        new_recipe "$name"
    done
    rm specs/stacks/*
    more alpha $'provides: [mpi]\nuses: [wire]'
    more beta $'provides: [mpi]\nuses: [wire]'
    more maths 'cpu-only: true'
    more files $'uses: [mpi]\nbuild-uses: [tool]\nbuild-needs: [make]'
    more grid $'uses: [files]\nfeatures: {fast: Faster}'
    more solver $'uses: [mpi, maths]\nmay-use: [files]'
    stack base $'components: {wire: "1.0", alpha: "1.0"}\noptional: {beta: "1.0"}'
    stack libs $'extends: base\noptional: {tool: "1.0"}
components: {maths: "1.0", files: "1.0", grid: "1.0", solver: "1.0"}'
    mkdir specs/sites
    printf 'name: here\nsettings: {stack: base}\n' >specs/sites/here.yaml
    printf 'specs: specs\ndistro: toy\nsite: here\nallow-unsigned: debian\n' >hpcpkg.yaml
}

plan() { hpcpkg build --dry-run --json -q "$@"; }

# built OPTION...: each build's name, and its components.
built() { plan "$@" | jq -r '.builds[] | "\(.name): \([.components[].name] | join(" "))"'; }

# is ACTUAL EXPECTED_LINE...
is() { diff -u <(printf '%s\n' "${@:2}") <(printf '%s\n' "$1") >&2; }

refused() {
    run -1 hpcpkg build --dry-run "$@"
    one_error
}

@test "a part has the named components and what they use, under a name of its own" {
    is "$(built grid)" 'libs.grid-cpu-1: wire alpha files grid'
    is "$(built solver)" 'libs.solver-cpu-1: wire alpha maths files solver'
    is "$(built wire)" 'base.wire-cpu-1: wire'
    is "$(built --stack libs)" 'libs-cpu-1: wire alpha maths files grid solver'
    run -0 plan grid
    json '.builds[0] | .stack == "libs" and .part == ["grid"] and .summary == "Part of the stack libs: grid"'
    run -0 plan
    json '.builds[0] | .stack == "base" and (has("part") | not)'
}

@test "the order and spelling of the names do not matter" {
    is "$(built maths grid)" 'libs.grid.maths-cpu-1: maths wire alpha files grid'
    is "$(built Grid,maths -v grid)" "$(built maths grid)"
}

@test "many names give a short name, which still tells two parts apart" {
    local name names=()
    for name in {a,b,c,d,e,f}-library-with-a-long-name; do
        new_recipe "$name"
        names+=("$name")
    done
    stack long "components: {$(printf '%s: "1.0", ' "${names[@]}")}"
    [[ $(built --stack long "${names[@]}") =~ ^long\.a-library-with-a-long-name\.[0-9a-f]{8}-cpu-1: ]]
    [ "$(built --stack long "${names[@]:0:5}" | cut -d : -f 1)" != "${BASH_REMATCH[0]%:}" ]
}

@test "a part's components are described exactly as the whole stack's" {
    local mpi name
    for mpi in alpha beta; do
        plan --stack libs --mpi "$mpi" --variant files=new >whole.json
        for name in maths grid solver; do
            plan "$name" --mpi "$mpi" --variant files=new | jq -e --slurpfile whole whole.json \
                'def all: [.builds[0].components[] | del(.root)]; all | length > 0 and . - ($whole[0] | all) == []'
        done
    done
}

@test "each MPI gives a build, unless the part uses none" {
    is "$(built files maths --mpi alpha,beta)" 'libs.files.maths-cpu-1: maths wire alpha files' \
        'libs.files.maths-cpu-1.beta: maths wire beta files'
    is "$(built maths --mpi alpha,beta)" 'libs.maths-cpu-1: maths'
}

@test "an MPI that is named is the one that the others are built over" {
    is "$(built beta)" 'base.beta-cpu-1.beta: wire beta'
    is "$(HPCPKG_MPI=alpha built beta files | cut -d : -f 1)" 'libs.beta.files-cpu-1.beta'
    is "$(built alpha beta files | cut -d : -f 1)" libs.alpha.files-cpu-1 libs.beta.files-cpu-1.beta
    refused beta --mpi alpha
    says "the component beta contradicts --mpi alpha"
}

@test "the nearest stack that extends the default one is taken; two such are refused" {
    stack further $'extends: libs\ncomponents: {extra: "1.0"}'
    is "$(built maths)" 'libs.maths-cpu-1: maths'
    is "$(built extra maths)" 'further.extra.maths-cpu-1: maths extra'
    stack rival $'extends: base\ncomponents: {maths: "1.0"}'
    refused maths
    says "several stacks that extend base have maths" "--stack libs or --stack rival"
    is "$(built maths --stack rival)" 'rival.maths-cpu-1: maths'
}

@test "a stack that the user has chosen is never replaced" {
    refused grid --stack base
    says "the stack base has no grid" "--stack libs"
    echo 'stack: base' >>hpcpkg.yaml
    refused grid
    says "the stack base has no grid"
}

@test "a name that cannot be built is refused, with the next step" {
    refused gird
    says "no stack has a component 'gird'" "Did you mean 'grid'?"
    refused ./specs/grid.yaml
    says "Name a component, not a file"
    refused libs
    says "write --stack libs"
    refused extra
    says "It has a recipe, but no stack gives its version"
    refused ''
    says "no stack has a component ''"
    stack apart 'components: {extra: "1.0"}'
    refused extra
    says "the stack base has no extra" "--stack apart"
    refused extra grid
    says "No single stack has all"
    echo '[' >specs/stacks/libs.yaml
    refused grid
    says "One stack could not be read" libs.yaml
}

@test "a named component that this build would leave out is refused" {
    stack some 'components: {wire: "1.0", extra: {version: "1.0", only: cuda}}'
    refused extra --stack some
    says "has extra only where 'cuda' is true, and not for toy, GPU none"
    more wire 'network: ofi'
    refused wire --stack some
    says "wire is for the network 'ofi'" "--network ofi"
}

@test "deps and doctor take a part" {
    more grid 'build-needs: [deb/for-grid]'
    run -0 hpcpkg deps grid --json
    json '.stack == "libs" and .part == ["grid"] and any(.packages[]; . == "for-grid")'
    run -0 hpcpkg deps solver
    says "# libs.solver for toy"
    never_says for-grid
    run hpcpkg doctor grid --offline
    says "libs.grid for toy"
    run -1 hpcpkg doctor gird --offline
    says "Did you mean 'grid'?"
}

@test "a job gets the stack, and the names of its own cell" {
    local submit=(--site slurm --stack libs --submit --always-submit --dry-run -q)
    run -0 hpcpkg build grid maths "${submit[@]}"
    [[ $output == *" grid maths" ]]
    run -0 hpcpkg build alpha beta files "${submit[@]}"
    grep -v -- --only <<<"$output" | grep -q -- '--mpi alpha .*alpha files'
    grep -v -- --only <<<"$output" | grep -q -- '--mpi beta .*beta files'
    never_says 'alpha beta'
}

@test "components are completed" {
    local command
    for command in build deps fetch doctor; do
        is "$(hpcpkg --complete "hpcpkg $command files --distro toy solv" | tail -n +3 | cut -f 1)" solver
    done
}

@test "a stack leaves out, with a note, what the distro's Python is too old for" {
    stack some 'components: {wire: "1.0", extra: {version: "1.0", only: python>=3.8}}'
    echo 'libraries: {python: "3.10"}' >>specs/deps/toy.yaml
    is "$(built --stack some)" 'some-cpu-1: wire extra'
    sed -i 's/"3.10"/"3.6"/' specs/deps/toy.yaml
    is "$(built --stack some)" 'some-cpu-1: wire'
    run -0 hpcpkg build --stack some --dry-run
    says "leaves out extra: it is only for 'python>=3.8', and toy has python 3.6"
    refused extra --stack some
    says "only where 'python>=3.8' is true"
    sed -i 's/python>=3.8/python>=3.8 and cuda>=12/' specs/stacks/some.yaml
    refused --stack some
    says "'only' cannot compare versions"
}

@test "may-use takes a name that a recipe provides, and refuses a name that none has" {
    more extra $'may-use: [mpi]\nwhen: {mpi: {flags: [PARALLEL]}}'
    stack both $'extends: base\ncomponents: {extra: "1.0"}'
    stack alone 'components: {extra: "1.0"}'
    stack typo $'extends: base\ncomponents: {extra: {version: "1.0", may-use: [wirre]}}'
    is "$(plan --stack both | jq -r '.builds[].components[].flags[]')" PARALLEL
    is "$(plan --stack alone | jq -r '.builds[].components[].flags[]')" ""
    refused --stack typo
    says "no recipe is or provides 'wirre'" "Did you mean 'wire'?"
}
