#!/usr/bin/env bats
# The files that tell Spack and EasyBuild of a stack. tests/real/handing_on.bats runs EasyBuild.
# shellcheck disable=SC2016 # jq expands its variables

load ../lib/recipes

setup() {
    need_debian_archive
    isolate
    scripted wire 'network: ucx
spack: ucx +cma
easybuild: [UCX]
split: {gpu: [lib/wire]}
when: {rocm: {flags: ["ROCM={{gpu.rocm}}"], spack: +rocm, easybuild: [UCX-ROCm]}}' 1.19.1+conda <<'END'
put share/wire
[ -z "${ROCM-}" ] || library lib/wire/rocm.so -L$ROCM/lib -lamdhip64
END
    mpi_recipe ompi openmpi
    mpi_recipe mpich mpich
    scripted blas 'cpu-only: true
spack: openblas
spack-provides: [blas, lapack]' <<<'put share/blas'
    scripted glue 'uses: [mpi, blas]' <<<'put share/glue'
    scripted solver 'uses: [glue]
spack: petsc@{{version}}-1+mpi~metis
easybuild: [PETSc]
when:
  rocm:
    spack: +rocm amdgpu_target={{gpu-list.rocm}}' <<<'put share/solver'
    scripted tool $'spack: none\neasybuild: [none]' <<<'put share/tool'
    stack site 'wire: "1.19.1+conda", ompi: "1.0", blas: "1.0", glue: "1.0", solver: "1.0", tool: "1.0"'
    echo 'optional: {mpich: "1.0"}' >>specs/stacks/site.yaml
}

# mpi_recipe NAME NAME_IN_SPACK
mpi_recipe() {
    scripted "$1" "provides: [mpi]
uses: [wire]
devel-requires: [cc, cxx, fortran]
spack: $2 +fortran fabrics=none
spack-provides: [mpi]
when:
  not fortran: {spack: ~fortran}
  network=ucx: {spack: fabrics+=ucx fabrics+=cma}" <<<'put share/mpi'
}

# packages RESULT [FILTER]: Spack's file, read by a YAML parser that is not ours.
packages() {
    /usr/bin/python3 -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' \
        <"$1/externals/packages.yaml" | jq -cr ".packages | ${2:-.}"
}

specs() { packages "$1" '.[].externals[]? | "\(.spec) in \(.prefix)"'; }

# edges RESULT NAME: what that external depends on. An id that is nobody's would stop Spack.
edges() {
    packages "$1" '([.[].externals[]? | {(.id): (.spec | split(" ")[0])}] | add) as $specs |
        .["'"$2"'"].externals[0].dependencies[] | "\($specs[.id]) \(.deptypes | join(",")) \(.virtuals // "-")"'
}

gcc_of() { jq -r .root.gcc "$1/report.json"; }

@test "Spack's file has the compiler, each component, and what it was built with" {
    build site
    local folder gcc
    folder=$(result site-cpu) gcc=gcc@$(gcc_of "$folder")
    same "$(specs "$folder" | sort)" \
        "$gcc languages:=c,c++,fortran in /usr" \
        "glue@1.0 in /opt/hpc/cpu/glue/1.0.ompi1.0" \
        "openblas@1.0 in /opt/hpc/cpu/blas/1.0" \
        "openmpi@1.0 +fortran fabrics=ucx,cma in /opt/hpc/cpu/ompi/1.0" \
        "petsc@1.0-1 +mpi ~metis in /opt/hpc/cpu/solver/1.0.ompi1.0" \
        "ucx@1.19.1 +cma in /opt/hpc/cpu/wire/1.19.1conda"
    same "$(packages "$folder" '.gcc.externals[0].extra_attributes')" \
        '{"compilers":{"c":"/usr/bin/gcc","cxx":"/usr/bin/g++","fortran":"/usr/bin/gfortran"}}'
    # Spack may not know glue, so the dependencies pass through it.
    same "$(edges "$folder" petsc)" "$gcc build c,cxx,fortran" "openmpi@1.0 build,link mpi" \
        "openblas@1.0 build,link blas,lapack"
    same "$(edges "$folder" openmpi)" "$gcc build c,cxx,fortran" "ucx@1.19.1 build,link -"
    same "$(packages "$folder" 'map_values(select(.buildable == false)) | keys[]')" \
        blas lapack mpi openblas openmpi ucx
    same "$(packages "$folder" '[.c, .cxx, .fortran, .mpi, .lapack][].prefer[]')" \
        "$gcc"{,,} openmpi@1.0 openblas@1.0
}

@test "EasyBuild's file has each module, with a version for each name" {
    mock_rocm sdk
    build site --gpu rocm --gpu-sdk sdk
    same "$(python3 -c 'import configparser, sys
file = configparser.ConfigParser()
file.read_file(sys.stdin)
for module in sorted(file.sections()):
    print(module, *file[module].values(), sep=" | ")' <"$(result site-rocm6)/externals/easybuild.cfg")" \
        "blas-cpu/1.0 | blas | 1.0 | /opt/hpc/cpu/blas/1.0" \
        "glue-rocm6/1.0.ompi1.0 | glue | 1.0 | /opt/hpc/rocm6/glue/1.0.ompi1.0" \
        "ompi-rocm6/1.0 | ompi | 1.0 | /opt/hpc/rocm6/ompi/1.0" \
        "solver-rocm6/1.0.ompi1.0 | PETSc | 1.0 | /opt/hpc/rocm6/solver/1.0.ompi1.0" \
        "wire-rocm6/1.19.1conda | UCX, UCX-ROCm | 1.19.1, 1.19.1 | /opt/hpc/rocm6/wire/1.19.1conda"
}

@test "the cells of a matrix install side by side, and Spack can merge their files" {
    local folder
    mock_rocm sdk
    build site --gpu none,rocm --gpu-sdk sdk --gpu-runtime /opt/rocm-6.4.3 --gpu-arch gfx90a,gfx942 \
        --mpi ompi,mpich --prefix /sw
    for folder in out/*/*/*; do
        dpkg-deb --extract "$folder/packages/hpc-stack-${folder##*/}_"* node
        diff -r "$folder/externals" "node/sw/externals/${folder##*/}"
        packages "$folder" '.[].externals[]?' >>entries
    done
    same "$(ls node/sw/externals)" site-{cpu,rocm6}-2026.12{,.mpich}
    # Spack merges equal entries, and stops at different ones with one id.
    same "$(sort -u entries | jq -r .id | sort | uniq -d)" ""
    same "$(sort -u entries | jq -r '.spec | split("@")[0]' | grep -xE 'gcc|openblas|ucx|petsc' | sort | xargs)" \
        "gcc openblas petsc petsc petsc petsc ucx ucx"

    folder=$(result site-rocm6).mpich
    run -0 specs "$folder"
    says "petsc@1.0-1 +mpi ~metis +rocm amdgpu_target=gfx90a,gfx942 in /sw/rocm6/solver/1.0.mpich1.0" \
        "ucx@1.19.1 +cma +rocm in" "hip@6.4.3 in /opt/rocm-6.4.3" "llvm-amdgpu@6.4.3 in /opt/rocm-6.4.3/lib/llvm"
    never_says openmpi
    same "$(packages "$folder" '.["llvm-amdgpu"].externals[0].extra_attributes.compilers.cxx')" \
        /opt/rocm-6.4.3/lib/llvm/bin/amdclang++
}

@test "without Fortran, neither the compiler nor the MPI offers it" {
    build site --no-fortran
    run -0 packages out/*/*/*
    says "languages:=c,c++\"" "openmpi@1.0 ~fortran " '"virtuals":"c,cxx"'
    never_says gfortran '"fortran"'
}

@test "Spack hears of no compiler that the stack does not install" {
    build blas
    same "$(packages "$(result blas-cpu)" 'keys[]')" blas lapack openblas
    echo 'devel-requires: [cc, cxx]' >>specs/blas.yaml
    build blas
    same "$(packages "$(result blas-cpu)" '.gcc.externals[0].extra_attributes.compilers | keys[]')" c cxx
}

@test "from a portable root, Spack hears of the node's compiler and not of the root's" {
    need_program micromamba
    echo 'devel-requires: [cc, cxx]' >>specs/blas.yaml
    build blas --distro rocky9 --root portable
    [[ $(jq -r .root.gcc out/rocky9/*/*/report.json) == 11.* ]]
    same "$(packages out/rocky9/*/* '.gcc.externals[0].spec')" "gcc@11 languages:=c,c++"
}

@test "a site's compiler has its module, and the distro's gfortran stands beside it" {
    local folder
    mkdir -p specs/sites vendor/bin
    printf '#!/bin/sh\nexec /usr/bin/gcc "$@"\n' | tee vendor/bin/cc >vendor/bin/c++
    chmod +x vendor/bin/*
    cat >specs/sites/ours.yaml <<END
name: ours
mounts: [{path: /opt/vendor, from: $PWD/vendor}]
compiler: {name: amd, version: "4.2", cc: /opt/vendor/bin/cc, cxx: /opt/vendor/bin/c++,
           module: amd/4.2, spack: aocc, easybuild: [AOCC]}
END
    echo 'devel-requires: [fortran]' >>specs/blas.yaml
    build blas --site ours
    folder=$(result blas-cpu)
    same "$(packages "$folder" '.aocc.externals[0] | del(.id)')" \
        '{"spec":"aocc@4.2","prefix":"/opt/vendor","modules":["amd/4.2"],"extra_attributes":{"compilers":{"c":"/opt/vendor/bin/cc","cxx":"/opt/vendor/bin/c++"}}}'
    same "$(edges "$folder" openblas)" "aocc@4.2 build c,cxx" "gcc@$(gcc_of "$folder") build fortran"
    same "$(grep -FxA3 '[amd/4.2]' "$folder/externals/easybuild.cfg")" \
        '[amd/4.2]' 'name = AOCC' 'version = 4.2' 'prefix = /opt/vendor'

    # Spack may not know our name for it.
    sed -i 's/ spack: aocc,//' specs/sites/ours.yaml
    build blas --site ours
    same "$(packages "$folder" '[.amd.externals[0].spec, .c]')" '["amd@4.2",null]'
    same "$(edges "$folder" openblas)" "gcc@$(gcc_of "$folder") build fortran"
}

@test "a name that Spack cannot read is left out of its file" {
    scripted solver++ <<<'put share/solver'
    build solver++
    same "$(packages "$(result solver++-cpu)")" '{}'
    grep -Fx 'name = solver++' "$(result solver++-cpu)/externals/easybuild.cfg"
}

@test "other names compile nothing, and only the stack's packages get a new release" {
    build site
    cp -r "$(result site-cpu)" first
    mkdir second
    (isolate "$PWD/second" && ln -s ../specs specs && build site)
    diff -r first/externals "$(result site-cpu second/out)/externals"

    stack site 'wire: "1.19.1+conda", ompi: {version: "1.0", spack: schedulers=sge, easybuild: [OpenMPI]},
        blas: "1.0", glue: "1.0", solver: "1.0", tool: "1.0"'
    echo 'spack: hdf5' >>specs/glue.yaml
    build site --json >report.json
    same "$(jq -r '.builds[0].steps[] | select(.cached | not) | .name' report.json | sort -u)" \
        audit "pack hpc-stack-site-cpu-2026.12"{,-runtime}
    same "$(jq -r '.builds[0].packages[] | select(.release | startswith("2")) | .name' report.json)" \
        hpc-stack-site-cpu-2026.12{,-runtime}
    specs "$(result site-cpu)" | grep -F 'fabrics=ucx,cma schedulers=sge in'
}

@test "what Spack or EasyBuild could not read is refused before the build" {
    local line
    for line in 'spack: hdf5 %gcc' 'spack: hdf5 ^mpich' 'spack: HDF5' 'spack: hdf5 netcdf' 'spack: hdf5 api=' \
        'spack: hdf5 +' 'spack-provides: [mpi@3]' 'easybuild: ["HDF5, netCDF"]'; do
        scripted bad "$line" <<<'put file'
        run -1 hpcpkg lint specs/bad.yaml
        says "bad.yaml:" "is not valid" "It must be a name"
    done
    scripted bad $'when:\n  cuda:\n    spack: cuda_arch={{gpu-lst.cuda}}' <<<'put file'
    run -1 hpcpkg lint specs/bad.yaml
    says gpu-lst
}
