#!/usr/bin/env bats
# --compiler and --mpi as axes of the matrix; the names of components; what planning refuses.

load ../lib/recipes

setup() {
    need_debian_archive
    isolate
    mock_rocm sdk
    planned alpha 'provides: [mpi]'
    planned beta 'provides: [mpi]
features: {fast: Faster}' 2.1
    planned blas 'cpu-only: true
when: {gpu: {flags: [GPU=yes]}, network=ofi: {flags: [OFI=yes]}}'
    planned io 'uses: [mpi, blas]
when: {mpi=beta: {flags: [BETA=yes]}}'
    planned solver 'uses: [io]'
    planned tool
    stack all 'alpha: "1.0", blas: "1.0", io: "1.0", solver: "1.0", tool: "1.0"'
}

# planned NAME [YAML [VERSION]]: a recipe whose source is never fetched.
planned() {
    mkdir -p specs
    printf 'name: %s\nsummary: One line\nlicense: MIT\nbuild: {system: make}
versions: {"%s": {url: "file:///absent.tar.gz", sha256: "%064d"}}\n%s\n' \
        "$1" "${3:-1.0}" 0 "${2-}" >"specs/$1.yaml"
}

plan() { build "$@" --dry-run --json -q; }
names() { plan "$@" | jq -r '.builds[].name'; }
modules() { plan "$@" | jq -r '[.builds[].components[].module] | unique[]'; }

# refused OPTION...: before anything is solved or fetched.
refused() {
    run -1 build "$@" --cache "$PWD/empty" --offline
    never_says resolve fetch
}

@test "there is a cell for each GPU, compiler and MPI" {
    same "$(names all --gpu none,rocm --gpu-sdk sdk --compiler gcc,clang --mpi alpha,beta)" \
        all-{cpu,rocm6}{,-clang14}-2026.12{,.beta}
    same "$(names all --mpi 'Alpha, beta,alpha')" all-cpu-2026.12{,.beta}
    same "$(names all --mpi beta --mpi alpha)" all-cpu-2026.12{.beta,}
    echo 'mpi: [alpha, beta]' >hpcpkg.yaml
    same "$(names all)" all-cpu-2026.12{,.beta}
    same "$(names all --mpi default)" all-cpu-2026.12
}

@test "what is built over an MPI, directly or not, carries it in its version" {
    same "$(modules all --mpi alpha,beta)" alpha-cpu/1.0 beta-cpu/2.1 blas-cpu/1.0 \
        {io,solver}-cpu/1.0.{alpha1.0,beta2.1} tool-cpu/1.0
    same "$(plan all --mpi alpha,beta | jq -c '.builds[].components[] | select(.name == "io") | [.prefix, .flags]')" \
        '["/opt/hpc/cpu/io/1.0.alpha1.0",[]]' '["/opt/hpc/cpu/io/1.0.beta2.1",["BETA=yes"]]'
}

@test "the shipped stack keeps its names with its own MPI, and shares the others with MPICH's stack" {
    same "$(modules mpi-debian --mpi openmpi,mpich)" mpi-check-cpu/1.0.{mpich4.2.1,openmpi5.0.7} \
        mpich-cpu/4.2.1 openmpi-cpu/5.0.7 ucx-cpu/1.13.1
    same "$(names mpi-debian --mpi openmpi,mpich)" mpi-debian-cpu-2026.12{,.mpich}
    local stack
    for stack in mpi:mpich mpi-debian:mpich-debian; do
        diff <(plan "${stack%:*}" --mpi mpich | jq '.builds[0].components') \
            <(plan "${stack#*:}" | jq '.builds[0].components')
    done
}

@test "a cpu-only recipe sees no GPU and no network, and follows the compiler and the variant" {
    run -0 plan all --gpu rocm --gpu-sdk sdk --network ofi --compiler clang --variant x
    same "$(jq -c '.builds[0].components[] | select(.name | test("blas|tool")) | [.module, .flags]' <<<"$output")" \
        '["blas-cpu-clang14-x/1.0",[]]' '["tool-rocm6-ofi-clang14-x/1.0",[]]'
}

@test "a component's variant renames it and what is built on it, and no others" {
    local renamed=(alpha-cpu/1.0 blas-cpu/1.0 {io,solver}-cpu-io.new/1.0.alpha1.0 tool-cpu/1.0)
    same "$(modules all --variant io=new)" "${renamed[@]}"
    same "$(names all --variant io=new)" all-cpu-io.new-2026.12
    echo '{name: second, version: "1", extends: all, components: {io: {version: "1.0", variant: new}}}' \
        >specs/stacks/second.yaml
    same "$(modules second)" "${renamed[@]}"
    same "$(names second)" second-cpu-1
    modules all --variant blas=b --variant io=a --variant all | grep -Fx solver-cpu-all-blas.b-io.a/1.0.alpha1.0
    refused all --variant oi=new
    says "--variant: this build has no 'oi'"
}

@test "a stack that lists two MPIs is built with each" {
    stack both 'beta: "2.1", alpha: "1.0", blas: "1.0", io: "1.0"'
    same "$(names both)" both-cpu-2026.12{,.alpha}
    same "$(names both --mpi alpha)" both-cpu-2026.12.alpha
    run -0 hpcpkg lint specs/stacks/both.yaml --specs specs
}

@test "an MPI that the stack lacks has its newest version, and a stack without MPI has one cell" {
    sed -i 's/^versions: {\(.*\)}$/versions: {\1, "2.10": {url: "file:\/\/\/x", sha256: "'"$(printf %064d 1)"'"}}/' \
        specs/beta.yaml
    modules all --mpi beta | grep -Fx beta-cpu/2.10
    modules all --mpi beta --set beta=2.1 | grep -Fx beta-cpu/2.1
    stack plain 'tool: "1.0"'
    same "$(names plain --mpi alpha,beta)" plain-cpu-2026.12
}

@test "an option for one MPI is good for the matrix, and is refused without that MPI" {
    run -0 plan all --mpi alpha,beta --set beta=2.1 --release beta=3 --with fast
    same "$(jq -c '.builds[] | [.with, .components[0].release]' <<<"$output")" '[null,"1"]' '[["fast"],"3"]'
    refused all --set beta=2.1
    says "this build has no 'beta'"
    refused mpi --set mpich=4.2.3
    says "this build has no 'mpich'"
    refused all --with fast
    echo 'set: {beta: "2.1"}' >hpcpkg.yaml
    run -0 plan all
}

@test "a job gets its own compiler and MPI, and no option of another MPI" {
    run -0 build all --compiler gcc,clang --mpi alpha,beta --set beta=2.1 --site slurm --submit \
        --always-submit --dry-run
    [ "$(grep -- '--mpi beta' <<<"$output" | grep -v -- --only | grep -c -- '--set beta=2.1')" = 2 ]
    [ "$(grep -- '--mpi alpha' <<<"$output" | grep -v -- --only | grep -vc -- --set)" = 2 ]
    [ "$(grep -- '--compiler clang ' <<<"$output" | grep -vc -- --only)" = 2 ]
    never_says alpha,beta gcc,clang
}

@test "an unknown MPI, or a recipe that is none, is refused" {
    refused all --mpi alpha,betta
    says "--mpi: unknown MPI 'betta'" "Did you mean 'beta'?"
    refused all --mpi tool
    says "tool is not an MPI" "specs/tool.yaml:1"
    refused all --mpi ,
    says "--mpi names nothing"
    printf '# Ours.\nmpi: gamma\n' >hpcpkg.yaml
    refused all
    says "hpcpkg.yaml:2" "unknown MPI 'gamma'"
}

@test "a cycle is refused with its place, also through the build only" {
    planned tool 'when:
  not gpu: {build-uses: [solver]}'
    planned io 'uses: [tool]'
    refused all
    says "specs/solver.yaml:1: a cycle: io uses tool uses solver uses io" "Take one out"
}

@test "what could not have a name of its own is refused" {
    planned blas 'cpu-only: true
uses: [mpi]'
    refused all
    says "specs/blas.yaml:1: blas is cpu-only, but uses alpha"
    planned blas
    planned tool 'uses: [alpha]'
    refused all --mpi alpha,beta
    says "specs/tool.yaml:1: tool uses alpha, so it cannot be built with --mpi beta" "uses: [mpi]"
    planned blas-cpu-blas.x
    stack twins 'blas: {version: "1.0", variant: x-cpu}, blas-cpu-blas.x: "1.0"'
    refused twins
    says "twins.yaml:3: blas and blas-cpu-blas.x would share the name hpc-blas-cpu-blas.x-cpu-1.0"
}

@test "nothing takes the name of another GPU's or variant's build" {
    stack split 'blas: {version: "1.0", when: {rocm: "2.0"}}'
    refused split
    says "split.yaml:3: blas is cpu-only, so its version cannot follow a GPU's SDK"
    planned beta $'provides: [mpi]\ncpu-only: true'
    refused all --mpi beta
    says "specs/beta.yaml:1: beta is an MPI"
    local variant
    same "$(for variant in new blas=new io=new io=clang14; do modules all --variant $variant; done | grep ^solver)" \
        solver-cpu-{new,blas.new,io.new,io.clang14}/1.0.alpha1.0
}

@test "two cells that would give one name to different builds are refused" {
    planned alpha 'provides: [mpi]' 11.0
    planned alpha1 'provides: [mpi]' 1.0
    stack alike 'alpha: "11.0", blas: "1.0", io: "1.0"'
    run -1 build alike --mpi alpha,alpha1
    says "alike.yaml:3: two builds of io with different dependencies would share the name hpc-io-cpu-1.0.alpha11.0"
    never_says fetch
}

@test "a condition that could never be true is refused, or found by lint" {
    planned tool 'when: {compiler=clang14: {flags: [A=1]}}'
    refused all
    says "specs/tool.yaml:6: 'compiler' is a name without a version" "Write clang=14."
    planned tool 'uses: [mpi]
when: {mpi=alpah: {flags: [A=1]}}'
    run -0 hpcpkg lint specs
    says "specs/tool.yaml:7: no recipe is the MPI 'alpah'" "Did you mean 'alpha'?"
}

@test "a condition on Fortran asks for it, and a package that is missing names who asks" {
    mkdir specs/sites
    echo '{name: bare, compiler: {name: ours, cc: /a/cc, cxx: /a/c++, fc: none}}' >specs/sites/bare.yaml
    planned tool 'when: {fortran: {flags: [F=1]}}'
    refused all --site bare
    says "specs/tool.yaml:6: tool needs Fortran" --no-fortran
    planned tool 'build-needs: [deb/no-such-package]'
    run -2 plan all
    says "specs/tool.yaml:1 asks for deb/no-such-package."
}

@test "a library that needs its MPI only for the build has one module, whatever the stack ships" {
    planned tool 'build-uses: [mpi]'
    stack with 'alpha: "1.0", tool: "1.0"'
    echo '{name: without, version: "1", components: {tool: "1.0"}, optional: {alpha: "1.0"}}' >specs/stacks/without.yaml
    local stack
    for stack in with without; do
        same "$(plan $stack | jq -c '.builds[0].components[-1].hierarchy')" '["hpc/cpu","tool/1.0.alpha1.0"]'
    done
    same "$(plan without | jq -r '.builds[0]["build-only"][].name')" alpha
}
