#!/usr/bin/env bats
# hpcpkg lint and hpcpkg new, and the errors of a stack's shape.

load ../lib/cli

setup() {
    isolate_fully
    new_recipe hello
}

teardown() { stop_server; }

@test "all that ships is clean" {
    run -0 hpcpkg lint --json
    json '.findings == [] and (.files | map(select(test("/(ucx|restricted|mpi|rocky9|cuda).yaml$"))) | length) >= 5'
}

@test "every fault of a recipe is found, under conditions that do not hold too, and nothing is fetched" {
    cat >>specs/hello.yaml <<'END'
uses: [mpi, absent]
when:
  rcom: {}
  network=ofii: {}
  cuda and version>9:
    flags: ["--with={{gpu.cdua}}"]
    needs: [fortarn]
    patches: [absent.patch]
    omit-parts: [none]
    expect: [lib/cuda.so]
END
    run -1 hpcpkg lint specs
    says "no recipe is or provides 'absent'" "Did you mean 'rocm'?" "Did you mean 'ofi'?" \
        "hello.yaml:17: {{gpu.cdua}} has no value" "Did you mean 'fortran'?" "there is no patch" \
        "there is no part 'none'"
    never_says "provides 'mpi'"
    [ ! -e "$HPCPKG_CACHE" ]
}

@test "a GPU or a feature that nothing proves is a warning" {
    cat >>specs/hello.yaml <<'END'
features: {fast: Faster, idle: Unused}
when:
  rocm: {flags: [ROCM=1]}
  not cuda: {flags: [CUDA=0]}
  fast: {flags: [FAST=1]}
END
    run -0 hpcpkg lint --specs specs
    says "'rocm' adds flags, but expects nothing" "'fast' adds flags" "the feature 'idle'" "errors: 0, warnings: 3"
}

@test "stacks, sites and distros are checked, wherever they lie" {
    mkdir -p specs/{sites,deps}
    printf 'name: a\nversion: "1"\ncomponents: {helo: "1.0"}\n' >a.yaml
    printf 'name: b\nversion: "1"\ncomponents: {hello: "2.0"}\n' >specs/stacks/b.yaml
    cat >specs/sites/c.yaml <<'END'
name: c
settings: {mirorr: x}
distros: {"rokcy*": {}}
components: {hello: {flags: ["{{nothing}}"]}}
launcher: {scheduler: slurm, run: [srun, "{{acount}}"]}
END
    printf 'name: d\nextends: el9\nformatt: rpm\n' >specs/deps/d.yaml
    run -1 hpcpkg lint --specs specs a.yaml specs
    says "a.yaml:3: unknown recipe 'helo'" "no checksum is known for hello 2.0" "Did you mean 'mirror'?" \
        "'rokcy*' fits no distro" "{{nothing}} has no value" "Did you mean 'account'?" "d.yaml:3: unknown key"
    mkdir empty
    run -1 hpcpkg lint empty
    one_error
}

@test "a cycle, and two providers of one name, are errors that name them" {
    new_recipe first
    new_recipe second
    printf 'name: hello\nversion: "1"\ncomponents: {hello: "1.0", first: "1.0", second: "1.0"}\n' >specs/stacks/hello.yaml
    echo 'provides: [blas]' | tee -a specs/first.yaml >>specs/second.yaml
    run -1 hpcpkg lint specs
    says "first and second both provide blas"
    echo 'uses: [blas]' >>specs/hello.yaml
    echo 'uses: [hello]' >>specs/first.yaml
    run -1 hpcpkg deps --specs specs --stack hello --distro debian12
    says "a cycle: hello uses first uses hello"
}

@test "a stack extends another, whose components it may replace" {
    new_distro
    printf 'name: more\nversion: "1"\nextends: mpi\ncomponents: {hello: "1.0", ucx: "1.20.1"}\n' >specs/stacks/more.yaml
    run -0 hpcpkg list stacks --specs specs --json
    json '.stacks[] | select(.name == "more") | .components | to_entries | map("\(.key) \(.value)") ==
        ["ucx 1.20.1", "openmpi 5.0.9", "mpi-check 1.0", "hello 1.0"]'
    printf 'name: loop\nversion: "1"\nextends: ./loop2.yaml\ncomponents: {hello: "1.0"}\n' >loop.yaml
    sed 's/loop2/loop/' loop.yaml >loop2.yaml
    run -1 hpcpkg lint --specs specs loop.yaml
    says "leads in a circle"
}

@test "new tells the version, the checksum and the build system, and what it writes is clean" {
    local name
    local -A systems=([hello]=autotools [counter]=cmake [greeter]=make [ladder]=autotools)
    for name in "${!systems[@]}"; do
        tar -cJf "$name-v2.10.0-rc1.tar.xz" -C "$PROJECT/tests/fixtures" "$name"
        run -0 hpcpkg new "$name" "$name-v2.10.0-rc1.tar.xz" --to own --json -q
        json ".version == \"2.10.0-rc1\" and .system == \"${systems[$name]}\" and
            .sha256 == \"$(sum_of "$name-v2.10.0-rc1.tar.xz")\""
    done
    grep -q autoreconf own/ladder.yaml
    run -0 hpcpkg lint own
    says "files: 8, errors: 0, warnings: 0"
}

@test "new finds MPI, CUDA and the licence in a folder, whatever its name" {
    cp -r "$PROJECT/specs/saxpy" "it's: #1 \"x\""
    run -1 hpcpkg new app "it's: #1 \"x\""
    says "--set app=VERSION"
    run -0 hpcpkg new app "it's: #1 \"x\"" --set app=1.10 --site restricted --json -q
    json '.uses == ["mpi"] and .needs == ["cc", "cxx"] and .license == "CC0-1.0"'
    grep -q nvcc specs/app.yaml
    grep -qx "extends: mpi-debian" specs/stacks/app.yaml
    run -0 hpcpkg lint specs
}

@test "new downloads a URL, and keeps no login" {
    start_server
    run -0 hpcpkg new web "${SERVER/:\/\//://user:secret@}/hello-1.0.tar.gz"
    grep -qF "url: \"$SERVER/hello-1.0.tar.gz\"" specs/web.yaml
    grep -qF "$(sum_of www/hello-1.0.tar.gz)" specs/web.yaml
    run -2 hpcpkg new gone "$SERVER/absent-1.0.tar.gz"
    [ ! -e specs/gone.yaml ]
}

@test "new overwrites nothing, and writes nothing for what it cannot read" {
    cp specs/hello.yaml before
    run -1 hpcpkg new hello www/hello-1.0.tar.gz
    says "specs/hello.yaml exists already"
    cmp before specs/hello.yaml
    mkdir bare-1.0
    touch bare-1.0/README
    run -1 hpcpkg new bare bare-1.0
    says "has no configure, CMakeLists.txt or Makefile"
    run -1 hpcpkg new ../up www/hello-1.0.tar.gz
    one_error
    run -1 hpcpkg new lonely
    one_error
    [ "$(find . -name '*.yaml' | wc -l)" = 2 ]
}

@test "new reads the whole of a version, and guesses none from the end of another number" {
    local row name
    for row in hdf5-1.14.4-3:1.14.4-3 boost_1_84_0:1.84.0 x-2024-01-15:2024-01-15 gtk-2-1.0:1.0 less-643:643 \
        hdf5_1.10.8+repack1.orig:1.10.8 v3:3; do
        name=${row%:*}.tar.gz
        cp www/hello-1.0.tar.gz "$name"
        run -0 hpcpkg new x "$name" --to "$name.d" --json -q
        json ".version == \"${row#*:}\""
    done
    cp www/hello-1.0.tar.gz x-1.2-x86_64.tar.gz
    run -1 hpcpkg new x x-1.2-x86_64.tar.gz
    says "contains no version"
}

@test "new, run among the sources, reads the folder's name and says that results do not belong there" {
    run -0 hpcpkg new outside hello-1.0
    never_says "counts as a source"
    cd hello-1.0
    run -0 hpcpkg new inside .
    says "inside 1.0 builds with make" "counts as a source"
}

@test "new finds MPI in Fortran of any age, and HIP" {
    local line count=0
    for line in "      INCLUDE 'mpif.h'" "  USE MPI" "use mpi_f08, only: MPI_Init" '#include "mpif.h"'; do
        echo "$line" >hello-1.0/main.F
        run -0 hpcpkg new "app$((++count))" hello-1.0 --json -q
        json '.uses == ["mpi"]'
    done
    echo "use mpi_free_helpers" >hello-1.0/main.F
    touch hello-1.0/kernel.hip
    run -0 hpcpkg new serial hello-1.0 --json -q
    json '.uses == []'
    grep -q hipcc specs/serial.yaml
}

@test "a site's supplies and choices are checked, but not against this host" {
    mkdir specs/sites
    cat >specs/sites/c.yaml <<'END'
name: c
settings: {with: "xpmem,lustr", network: ofii}
repos: {absent: {url: "https://a.invalid", keys: [./absent.asc]}, bare: {url: "https://b.invalid"}}
distros:
  debian12: {repos: {ofed: {url: "https://c.invalid", allow-unsigned: true}}, mounts: [/lib]}
  rocky8: {compiler: {name: gcc, cc: /opt/x/cc, cxx: /opt/x/c++}}
  rocky9: {settings: {gpu-arch: "85"}}
  rocky10: {repos: {ofed: {url: "https://c.invalid/{{ach}}", allow-unsigned: true}}}
END
    run -1 hpcpkg lint specs
    says "Did you mean 'lustre'?" "Did you mean 'ofi'?" "c.yaml:3: there is no signing key file" \
        "bare is not pinned" "ofed lacks 'suite'" "a mount at /lib would hide" "GCC's version" \
        "unknown architecture '85'" "{{ach}} has no value" "errors: 8, warnings: 1"
    printf 'name: c\nsettings: {with: "xpmem,debug"}\nmounts: [/opt/absent]\n' >specs/sites/c.yaml
    run -0 hpcpkg lint specs
}

@test "a recipe's network must be one, and a stack may be for another than the default" {
    echo 'network: ofi' >>specs/hello.yaml
    run -0 hpcpkg lint specs
    sed -i 's/^network: ofi/&i/' specs/hello.yaml
    run -1 hpcpkg lint specs
    says "there is no network 'ofii'"
}

@test "a choice is not compared with a version" {
    echo 'when: {"network<5": {}}' >>specs/hello.yaml
    run -1 hpcpkg lint specs
    says "'network<5' is no condition"
}

@test "deps names a site's repository before the command that needs it" {
    mkdir specs/sites
    printf 'name: s\npackages: [vendor]\nrepos: {ofed: {url: "https://example.org/ofed"}}\n' >specs/sites/s.yaml
    run -0 hpcpkg deps --specs specs --site s --distro rocky9
    [[ $output == *"baseurl=https://example.org/ofed"*"dnf install "*vendor* ]]
}
