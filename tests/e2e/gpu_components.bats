#!/usr/bin/env bats
# Components that are for a GPU. The SDKs, and the kernels in the binaries, are stand-ins.
# shellcheck disable=SC2016 # the recipes' shell expands these

load ../lib/recipes
load ../lib/sdks

setup() {
    need_debian_archive
    isolate
    mock_cuda cuda
    mock_rocm rocm
}

CUDA=(--gpu cuda --gpu-sdk cuda)
ROCM=(--gpu rocm --gpu-sdk rocm)

# kernels YAML WORD...: the recipe of a library with code for those architectures.
kernels() {
    mkdir -p trees/kernels
    python3 "$PROJECT/tests/lib/kernels.py" trees/kernels/code.s "${@:2}"
    scripted kernels $'links-gpu: [lib/*]\n'"$1" <<'END'
sdk=$(echo /hpcpkg-build/sdk/*)
library lib/libkernels.so.1 /hpcpkg-build/source/code.s $(ls $sdk/lib/lib{cudart,amdhip64}.so 2>/dev/null)
ln -s libkernels.so.1 lib/libkernels.so
END
}

# planned FILTER STACK [OPTION...]
planned() { build "${@:2}" --dry-run --json 2>/dev/null | jq -r ".builds[0].components | $1"; }

@test "a build can run a program whose library links the SDK" {
    scripted below 'links-gpu: [lib/*]' <<'END'
mkdir lib
echo 'int hipInit(unsigned); int below(void) { return hipInit(7); }' |
    $CC -x c -fPIC -shared -o lib/libbelow.so - $LDFLAGS -L/hpcpkg-build/sdk/rocm/lib -lamdhip64
END
    scripted above 'uses: [below]' <<'END'
echo 'int below(void); int main(void) { return below() != 7; }' | $CC -x c -o /tmp/probe - $LDFLAGS -lbelow
/tmp/probe
put share/ran
END
    stack both 'below: "1.0", above: "1.0"'
    build both "${ROCM[@]}"
}

@test "a binary that is promised kernels must have machine code for each architecture" {
    kernels 'device-code: [lib/libkernels.so]' 70 80 80-virtual
    build kernels "${CUDA[@]}" --gpu-arch 70-real,80,80-virtual
    run -3 build kernels "${CUDA[@]}" --gpu-arch 80,86,90,70-virtual
    says "Kernels for a GPU architecture are missing" "lib/libkernels.so has no code for "{86,90,70-virtual}"; it has 70, 80, 80-virtual"
    never_says "no code for 80"
    run -3 build kernels "${CUDA[@]}"
    says "has no code for 89-real"
}

@test "AMD's bundles are read, compressed or not" {
    local form
    for form in plain compressed; do
        kernels 'device-code: [lib/libkernels.so]' gfx908 gfx90a:xnack- $form
        build kernels "${ROCM[@]}" --gpu-arch gfx90a:xnack-,gfx908
        run -3 build kernels "${ROCM[@]}" --gpu-arch gfx942,gfx90a
        says "has no code for gfx942; it has gfx908, gfx90a"
    done
}

@test "a promise of kernels fails without any, and without the file" {
    kernels 'device-code: [lib/libkernels.so, lib/libother.so]'
    run -3 build kernels "${CUDA[@]}" --gpu-arch 80
    says "libkernels.so has no code for 80; it has none" "kernels has no binary lib/libother.so"
}

@test "without a promise, a recipe's kernels must still be for the architectures that were named" {
    kernels "" 52 52-virtual
    build kernels "${CUDA[@]}"
    run -3 build kernels "${CUDA[@]}" --gpu-arch 80
    says "kernels has no code for 80; it has 52, 52-virtual"
}

@test "a vendor's binary needs only code that runs on the architecture" {
    mkdir -p vendor/lib
    python3 "$PROJECT/tests/lib/kernels.py" code.s 80 90-virtual
    cc -shared -nostdlib -o vendor/lib/libvendor.so code.s -Wl,--no-as-needed cuda/lib64/libcudart.so
    recipe vendor vendor <<<$'build: {system: binary}\nlinks-gpu: [lib/*]\ndevice-code: [lib/libvendor.so]'
    build vendor "${CUDA[@]}" --gpu-arch 86,100
    run -3 build vendor "${CUDA[@]}" --gpu-arch 75
    says "has no code for 75"
}

@test "a driver's library is refused under any name" {
    scripted leak 'split: {gpu: [lib/*]}' <<'END'
library lib/libplugin.so /hpcpkg-build/sdk/cuda/lib/libcudart.so
cp /hpcpkg-build/sdk/cuda/lib/stubs/libcuda.so lib/libhelper.so
END
    run -3 build leak "${CUDA[@]}"
    says "a GPU driver's library, or a stub" lib/libhelper.so
    never_says libplugin
}

@test "links-gpu allows the SDK's runtime in the main package, and never the driver" {
    scripted core 'links-gpu: [lib/*]' <<<'library lib/libcore.so.1 /hpcpkg-build/sdk/cuda/lib/stubs/libcuda.so'
    run -3 build core "${CUDA[@]}"
    says "libcore.so.1 needs libcuda.so.1"
    kernels ""
    scripted user 'uses: [kernels]' <<<'program bin/user -lkernels'
    stack user 'kernels: "1.0", user: "1.0"'
    mkdir specs/checks
    cat >specs/checks/user.yaml <<'END'
checks:
  runs: {runtime: true, when: links-gpu, commands: [[user]]}
  no-driver: {commands: [[sh, -c, "! test -e /hpcpkg-build/driver"]]}
  headers: {gpu: cuda, commands: [[sh, -c, 'echo "#include <cuda.h>" | cc -E -dM -']], prints: [CUDA_VERSION 12080]}
END
    run -0 build user "${CUDA[@]}" --gpu-runtime /usr/local/cuda-12.8 --verify --verify-root build
    says "Nodes without a GPU need it too, but no driver, for: kernels, user."
    same "$(jq -r '.checks[] | select(.name | test("^user/[rnh]")) | "\(.name) \(.status)"' \
        "$(result user-cuda12)/verify/verify.json" | sort)" user/{headers,no-driver,runs}" passed"
    run ! compgen -G "$(result user-cuda12)/packages/*-gpu_*"
}

@test "a recipe gets the architectures as a list and as the compiler's flags" {
    recipe flags "$FIXTURES/hello" <<'END'
build: {system: autotools}
when:
  cuda: {flags: ["{{gpu-list.cuda}}", "{{gpu-flags.cuda}}"]}
  rocm: {flags: ["{{gpu-list.rocm}}", "{{gpu-flags.rocm}}"]}
END
    local code=-gencode=arch=compute_
    same "$(planned '.[0].flags[]' flags "${CUDA[@]}" --gpu-arch 70-real,80,90-virtual)" 70,80,90 \
        "${code}70,code=sm_70 ${code}80,code=sm_80 ${code}80,code=compute_80 ${code}90,code=compute_90"
    same "$(planned '.[0].flags[]' flags "${ROCM[@]}" --gpu-arch gfx90a:xnack+,gfx942)" \
        gfx90a:xnack+,gfx942 "--offload-arch=gfx90a:xnack+ --offload-arch=gfx942"
}

@test "a stack has each part only where it fits, and a recipe uses those that are there" {
    local name
    for name in green red fabric; do scripted $name <<<'put share/file'; done
    scripted top $'may-use: [green, red]\nwhen: {green: {flags: [GREEN=1]}, red: {flags: [RED=1]}}' <<<'put share/file'
    stack parts 'green: {version: "1.0", only: cuda}, red: {version: "1.0", only: rocm},
        fabric: {version: "1.0", only: gpu and network=ofi}, top: "1.0"'
    local all='map(.name, .flags[]) | join(" ")'
    same "$(planned "$all" parts)" top
    same "$(planned "$all" parts "${CUDA[@]}")" "green top GREEN=1"
    same "$(planned "$all" parts "${ROCM[@]}" --network ofi)" "red fabric top RED=1"
    same "$(planned "$all" top "${CUDA[@]}")" top

    stack parts 'green: {version: "1.0", only: cuda}'
    run -1 build parts
    says "has nothing for" "the GPU 'none'"
    stack parts 'green: {version: "1.0", only: cuda>=12}'
    run -1 build parts "${CUDA[@]}"
    says "parts.yaml:3: 'only' cannot compare versions"
    stack parts 'green: {version: "1.0", only: cdua}'
    run -1 hpcpkg lint specs
    says "Did you mean 'cuda'?"
}

@test "a library that the stack has is taken from there, though an SDK may have it too" {
    scripted copies <<<'library lib/libgdrapi.so.2 && ln -s libgdrapi.so.2 lib/libgdrapi.so'
    scripted plugin $'uses: [copies]\nsplit: {gpu: [lib/gpu.so]}' <<'END'
library lib/libcore.so.1 -lgdrapi
library lib/gpu.so /hpcpkg-build/sdk/cuda/lib/libcudart.so
END
    stack plugin 'copies: "1.0", plugin: "1.0"'
    build plugin "${CUDA[@]}"
    run -0 dpkg-deb --field "$(result plugin-cuda12)"/packages/hpc-plugin-cuda12-1.0_*.deb Depends
    says hpc-copies-cuda12-1.0
}
