#!/usr/bin/env bats
# Choosing GPU SDKs and versions. Nothing here may reach a network, so it runs without one.

load ../lib/cli
load ../lib/sdks

setup() {
    isolate_fully
    no_usual_sdks
}

plan() { hpcpkg build --dry-run --offline --specs specs "$@"; }

# refused TEXT OPTION...: before anything is solved.
refused() {
    run -1 plan "${@:2}"
    says "$1"
    never_says resolve
    one_error
}

# asks_for URL OPTION...: that is the first thing that it would download.
asks_for() {
    run -2 plan "${@:2}"
    says "$1"
}

@test "known bad pairs are refused before any download" {
    refused "CUDA 13" --distro rocky9 --gpu cuda --set cuda=13.0 --set ucx=1.19.0
    refused "CUDA 13" --distro rocky10 --gpu cuda --set ucx=1.18.1
    refused "CUDA 13" --distro rocky9 --gpu cuda --set cuda=13.0 --site restricted
    refused "ROCm from 5.0.0" --distro rocky9 --gpu rocm --set openmpi=4.1.8
    refused "GCC 15" --distro fedora43 --set ucx=1.18.1
    refused "GCC 15" --distro ubuntu26.04 --site restricted
    refused "ROCm 7" --distro rocky9 --gpu rocm --set rocm=7.2 --set ucx=1.20.0
    refused "ROCm 6.3" --distro rocky9 --gpu rocm --set ucx=1.18.0
    mock_cuda cuda 13000
    refused "CUDA 13" --distro debian12 --gpu cuda --gpu-sdk cuda --stack mpi-debian
}

@test "their good neighbours are not" {
    run -2 plan --distro rocky9 --gpu cuda --set cuda=13.0 --set ucx=1.19.1
    run -2 plan --distro rocky9 --gpu rocm --set rocm=6.2 --set ucx=1.18.0
    run -2 plan --distro ubuntu26.04 --set ucx=1.19.0
}

@test "with no other option, no distro refuses a GPU that its vendor supports" {
    local distro gpu failed=()
    for distro in rocky{8,9,10} fedora4{3,4} {sles,leap}15 ubuntu2{2,4,6}.04 debian1{2,3} kylin10; do
        for gpu in rocm cuda; do
            [ "$distro/$gpu" != kylin10/rocm ] || continue
            run hpcpkg build --dry-run --offline --site none --distro "$distro" --gpu "$gpu"
            [[ $status = 2 && $output == *"resolve $gpu"*--offline:*://* ]] || failed+=("$distro $gpu: $output")
        done
    done
    printf '%s\n' "${failed[@]}"
    [ ${#failed[@]} = 0 ]
}

@test "CentOS 7 is offered the build without Fortran" {
    refused "Add --no-fortran" --distro centos7
    refused "its gfortran 4.8 cannot read" --distro centos7 --site restricted
    run -2 plan --distro centos7 --site restricted --no-fortran
    run -0 hpcpkg deps --distro centos7 --no-fortran
    never_says gfortran
}

@test "--set chooses the vendor's packages and repository" {
    run -0 hpcpkg deps --json --distro rocky9 --gpu cuda --set cuda=12.8
    json '.packages | index("cuda-cudart-devel-12-8") and index("cuda-nvml-devel-12-8")'
    run -0 hpcpkg deps --json --distro ubuntu22.04 --gpu rocm --set rocm=7.14
    json '.packages | index("amdrocm-runtime-dev7.14")'
    run -0 hpcpkg deps --json --distro debian12 --gpu rocm
    json '.packages | index("libamdhip64-dev")'
    run -0 hpcpkg deps --json --distro debian12 --gpu rocm --set rocm=6.4
    json '.packages | index("hip-dev")'
    asks_for /repos/rhel9/x86_64/ --distro alma9 --gpu cuda
    asks_for /repos/ubuntu2404/x86_64/ --distro noble --gpu cuda
}

@test "a release that no repository has is refused" {
    refused "no packages of ROCm 7.5 are known for el9" --distro rocky9 --gpu rocm --set rocm=7.5
    refused "no packages of CUDA 11.8" --distro rocky9 --gpu cuda --set cuda=11.8
    refused "such as 6.4" --distro rocky9 --gpu rocm --set rocm=6
    refused "--gpu-sdk DIR" --distro kylin10 --gpu rocm
    refused "--gpu-sdk-from cuda=conda-forge" --distro tencentos4 --gpu cuda
    refused "such as: 6.2, 6.3," --distro ubuntu24.04 --gpu rocm --set rocm=6.1
}

@test "an installed SDK must be whole, and of the release asked for" {
    mock_cuda cuda 12100
    refused "CUDA 12.8 was asked for, but $PWD/cuda has 12.10" --gpu cuda --gpu-sdk cuda \
        --set cuda=12.8 --distro rocky9
    rm cuda/lib64/stubs/libcuda.so
    refused "it has no lib/stubs/libcuda.so" --gpu cuda --gpu-sdk cuda --distro rocky9
}

@test "DTK is looked for where it is usually installed, with its driver" {
    refused "is not installed in" --distro kylin10 --gpu dtk
    mock_dtk "$PWD/host/opt"
    run -2 plan --distro kylin10 --gpu dtk
    refused "cannot be in one build" --distro rocky9 --gpu dtk+rocm
    [ ! -e /opt/hyhal ] || skip "this host has a real driver"
    rm -r host/opt/hyhal
    refused /opt/hyhal/lib --distro kylin10 --gpu dtk
}

@test "--gpu auto says what it found" {
    run -2 plan --distro rocky9 --gpu auto
    says "found no GPU" "GPU none"
    mkdir -p host/dev && touch host/dev/kfd
    run -2 plan --distro rocky9 --gpu auto
    says "found $PWD/host/dev/kfd" "GPU rocm"
    mock_dtk "$PWD/host/opt"
    ROCM_PATH=$PWD/host/opt/dtk run -2 plan --distro rocky9 --gpu auto
    says "found DTK in $PWD/host/opt/dtk" "GPU dtk,"
    mock_cuda cuda
    CUDA_HOME=$PWD/cuda run -2 plan --distro rocky9 --gpu auto
    says "found CUDA in $PWD/cuda" "GPU cuda+dtk"
    run -2 plan --distro rocky9 --gpu auto --gpu-sdk cuda
    says "GPU cuda,"
    refused "contains no complete SDK" --distro rocky9 --gpu auto --gpu-sdk specs
}

@test "a version without a known checksum asks for one" {
    refused "ucx-1.99.0.tar.gz with --sha256 ucx=SUM" --distro rocky9 --set ucx=1.99.0
    refused "64 hex digits" --distro rocky9 --set ucx=1.99.0 --sha256 ucx=123
    refused "pins ucx 1.20.0 to another" --distro rocky9 --sha256 "ucx=$(printf %064d 1)"
    new_source ucx
    refused "wrong checksum" --distro rocky9 --set ucx=1.99.0 --source ucx=www/ucx-1.0.tar.gz \
        --sha256 "ucx=$(printf %064d 1)"
    run -2 plan --distro rocky9 --set ucx=1.99.0 --source ucx=www/ucx-1.0.tar.gz \
        --sha256 "ucx=SHA256:$(sum_of www/ucx-1.0.tar.gz | tr a-f A-F)"
    says "resolve root"
}

@test "deps names no SDK of the target's when the build takes it from elsewhere" {
    run -0 hpcpkg deps --distro rocky9 --gpu rocm --site restricted
    says "takes ROCm from debian12"
    never_says hip-devel
    run -0 hpcpkg deps --distro debian12 --gpu rocm --set rocm=5.2.3
    says libamdhip64-dev "a build checks that they are 5.2.3"
}

@test "none is no GPU to join with another" {
    refused "'none' cannot be joined" --distro rocky9 --gpu none+rocm
}
