#!/usr/bin/env bats
# The science stack: whole for two distros, and its I/O libraries and PETSc over a second MPI on the
# same node. Only with ALL=1.
# shellcheck disable=SC2016 # the node's shell expands these

load ../lib/common
load ../lib/real

build() { hpcpkg build --site restricted --stack science-debian --gpu none "$@"; }

setup_file() {
    [ -n "${ALL-}" ] && [ -n "$(debian_archive)" ] || return 0
    isolate_real
    build --distro debian12 --verify >build.txt 2>&3
    build --distro debian12 --mpi openmpi,mpich netcdf-fortran petsc >part.txt 2>&3
    export WHOLE=$HPCPKG_OUT/debian12/x86_64/science-debian-cpu-2026.12 NODE=$PWD/node
    export OVER_MPICH=$HPCPKG_OUT/debian12/x86_64/science-debian.netcdf-fortran.petsc-cpu-2026.12.mpich
    mkdir packages
    cp "$WHOLE"/packages/* packages
    cp "$OVER_MPICH"/packages/* packages
    new_apt_node "$NODE" debian12
    apt_install "$NODE" "$PWD/packages" lmod '/mnt/*.deb'
}

setup() {
    [ -n "${ALL-}" ] || skip "a further long build: run 'make test-real ALL=1'"
    need_debian_archive
    cd "$BATS_FILE_TMPDIR" || return
}

# every_check_passed RESULT COMPONENT...: each has checks beside its module's, and none was skipped.
every_check_passed() {
    local name
    for name in "${@:2}"; do
        jq -e --arg start "$name/" '[.checks[] | select(.name | startswith($start))]
            | length > 1 and all(.status == "passed")' "$1/verify/verify.json" ||
            { echo "not all checks of $name have passed" >&2 && return 1; }
    done
}

LIBRARIES=(openblas fftw scalapack hdf5 pnetcdf netcdf-c netcdf-fortran metis scotch hypre petsc mpi4py)

@test "every library verifies for Debian 12" {
    passed_as_mpi "$WHOLE" native
    every_check_passed "$WHOLE" "${LIBRARIES[@]}"
}

@test "HDF5, NetCDF and PETSc verify over MPICH" {
    hpcpkg verify "$OVER_MPICH"
    every_check_passed "$OVER_MPICH" hdf5 pnetcdf netcdf-c netcdf-fortran scalapack hypre petsc
}

@test "both MPIs share the one OpenBLAS and METIS" {
    local package
    for package in "$OVER_MPICH"/packages/hpc-{openblas,metis}-*; do
        cmp "$package" "$WHOLE/packages/${package##*/}"
    done
}

@test "on one node, module swap moves NetCDF and PETSc from one MPI to the other" {
    run -0 log_in "$NODE" 'try() {
            mpicc -o program /media/netcdf/write.c -lnetcdf
            PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe mpiexec -n 3 ./program
            ldd program "$PETSC_DIR/lib/libpetsc.so" | grep -oE "/opt/hpc/cpu/(hdf5|openmpi|mpich)/[^/]*" | sort -u
            echo "$PETSC_DIR"
        }
        module -q load hpc/cpu openmpi netcdf-c petsc; try
        module -q swap openmpi mpich; try'
    [ "$output" = "3 ranks, 0 errors
/opt/hpc/cpu/hdf5/1.14.5.openmpi5.0.7
/opt/hpc/cpu/openmpi/5.0.7
/opt/hpc/cpu/petsc/3.22.5.openmpi5.0.7
3 ranks, 0 errors
/opt/hpc/cpu/hdf5/1.14.5.mpich4.2.1
/opt/hpc/cpu/mpich/4.2.1
/opt/hpc/cpu/petsc/3.22.5.mpich4.2.1" ]
}

@test "the node has no BLAS or MPI but ours" {
    run -0 on_node "$NODE" dpkg-query --show --showformat '${Package}\n'
    run -1 grep -E '^lib(open)?(blas|lapack|mpi|hdf5)' <<<"$output"
}

@test "OpenBLAS and FFTW compute the same on older CPUs, with other kernels" {
    [ "$(uname -m)" = x86_64 ] || skip "the emulated CPU is of x86_64"
    apt_install "$NODE" "$PWD/packages" qemu-user
    run -0 log_in "$NODE" 'module -q load hpc/cpu openblas openmpi fftw
        cc -O2 -o product /media/openblas/product.c -lopenblas -lm
        gfortran -I"$FFTW_DIR/include" -o transform /media/fftw/transform.f90 -lfftw3
        for cpu in Nehalem SandyBridge; do
            OMP_NUM_THREADS=3 qemu-x86_64 -cpu $cpu ./product; qemu-x86_64 -cpu $cpu ./transform
        done 2>/dev/null'
    says {Katmai,Sandybridge}" MAX_THREADS=512"$'\n3 threads, 0 errors\n0 errors'
}

@test "no file names the build host's kernel" {
    run -1 grep -rlF "$(uname -r)" "$NODE/opt/hpc"
}

@test "the checks' programs pass clang-tidy, which needs the libraries' headers" {
    need_program clang-tidy
    local flags=(-std=c11 -D_GNU_SOURCE) folder
    for folder in "$NODE"/opt/hpc/cpu/{openmpi/*,openblas/*,metis/*,*/*.openmpi*}/include; do
        flags+=(-isystem "$folder")
    done
    cd "$PROJECT"
    printf '%s\n' specs/checks/{openblas,fftw,scalapack,hdf5,pnetcdf,netcdf,metis,scotch,hypre,petsc}/*.c | xargs -I FILE \
        clang-tidy --quiet --checks=-clang-analyzer-optin.mpi.MPI-Checker FILE -- "${flags[@]}"
}

@test "hypre and PETSc are built for CUDA, and verify on a node without a GPU" {
    need_program micromamba
    build --distro rocky9 --gpu cuda --gpu-arch 80 petsc --verify >cuda.txt 2>&3
    local result=$HPCPKG_OUT/rocky9/x86_64/science-debian.petsc-cuda12-2026.12
    jq -e '[.checks[] | select(.name == ("hypre/solve", "petsc/pkg-config")).status] == ["passed", "passed"]' \
        "$result/verify/verify.json"
    jq -e '.components[] | select(.name == "hypre").flags | index("--with-cuda")' "$result/report.json"
}

@test "every library verifies for Rocky 9, from a portable root" {
    need_program micromamba
    build --distro rocky9 --verify >rocky.txt 2>&3
    every_check_passed "$HPCPKG_OUT/rocky9/x86_64/science-debian-cpu-2026.12" "${LIBRARIES[@]}"
}
