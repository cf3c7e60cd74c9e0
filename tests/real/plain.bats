#!/usr/bin/env bats
# hpcpkg's tuned build against the plain script's, of the same sources in the same root.
# Only with ALL=1.
# shellcheck disable=SC2016 # the node's shell expands these

load ../lib/recipes
load ../lib/real
load ../lib/plain

setup_file() {
    [ -n "${ALL-}" ] && [ -n "$(debian_archive)" ] || return 0
    isolate_real
    hpcpkg build --distro debian12 --gpu rocm --site restricted >build.txt 2>&3
    export RESULT=$HPCPKG_OUT/debian12/x86_64/mpi-debian-rocm5-2026.12
    if [ ! -d "$(plain_folder "$RESULT")" ]; then
        ready_plain "$RESULT"
        run_plain "$RESULT" ucx openmpi
        keep_plain "$RESULT"
    fi
    node_with_both "$RESULT" node
}

setup() {
    [ -n "${ALL-}" ] || skip "a further long build: run 'make test-real ALL=1'"
    need_debian_archive
    cd "$BATS_FILE_TMPDIR" || return
}

# both_print SCRIPT [REGEX]: the same lines with $ucx and $mpi set to either build, but for further
# ones of hpcpkg's that match. Leaves hpcpkg's in `output`.
both_print() {
    local ask=(on_plain "$RESULT" node env)
    "${ask[@]}" ucx=/opt/ucx mpi=/opt/mpi bash -eo pipefail -c "$1" >script.txt
    "${ask[@]}" ucx="$UCX" mpi="$MPI" bash -eo pipefail -c "$1" >hpcpkg.txt
    diff script.txt hpcpkg.txt >differences.txt || true
    run -1 grep '^<' differences.txt
    run -1 grep -vE "${2:-^$}" <(sed -n 's/^> //p' differences.txt)
    run -0 cat hpcpkg.txt
}

# configure leaves OpenSHMEM's Fortran bindings out unless it is given --enable-oshmem, as the
# script's is not. Their names are in capitals, or end in an underscore or in _f.
@test "the same libraries export the same symbols, and OpenSHMEM's Fortran bindings besides" {
    both_print 'find $ucx $mpi -type f -name "*.so*" | while read -r library; do
            nm --dynamic --defined-only "$library" | awk -v name="${library##*/}" "{ print name, \$2, \$3 }"
        done | sort' '^liboshmem\S* [TW] ([A-Z0-9_]+|\w+_|\w+_f)$'
    says " W shmem_barrier_all_"
    says "libmpi.so.40.40.7 W MPI_Send" " T ucp_tag_send_nbx" " T PMIx_Init" " T mpi_send_f08_" \
        libuct_rocm mca_accelerator_rocm
}

@test "Open MPI, PMIx and PRRTE have the same components" {
    both_print 'PATH=$mpi/bin:$mpi/bundled/bin:$PATH
        for program in ompi_info oshmem_info pmix_info; do
            $program --parsable | grep "^mca:.*:version:" | cut -d: -f2,3 | sort -u | sed "s/^/$program /"
        done
        prte_info | awk "\$1 == \"MCA\" { print \"prte_info\", \$2 \$3 }"'
    says "ompi_info pml:ucx" "ompi_info accelerator:rocm" "oshmem_info spml:ucx" "prte_info plm:slurm"
}

@test "UCX has the same transports, and the same settings for each" {
    both_print '$ucx/bin/ucx_info -d | grep Transport: | sort -u
        $ucx/bin/ucx_info -b | grep -E "_MODULES|HAVE_TL_|ENABLE_"
        $ucx/bin/ucx_info -c | cut -d= -f1 | sort'
    says "Transport: tcp" "Transport: cma" UCX_RC_MLX5_ UCX_DC_MLX5_ UCX_ROCM_
}

@test "the optimisation levels are the same" {
    both_print '$ucx/bin/ucx_info -b | grep -w ENABLE_MT
        $mpi/bin/ompi_info --all --parsable | grep -E "^option:build:(c|cxx|fc)flags" | tr -s " "'
    says "option:build:cflags:-O3 -DNDEBUG"
}
