# Tiny recipes for the tests that really build. Each function writes under the current folder.

# shellcheck source=tests/lib/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"

FIXTURES=$PROJECT/tests/fixtures
ROCKY=(--distro rocky9 --root portable)
export FIXTURES ROCKY
# Lists are compared in this order.
export LC_ALL=C

# Files that are removed before they reach the disk cost next to nothing; later, up to a minute.
teardown() { rm -rf "${BATS_TEST_TMPDIR:?}"/*; }
teardown_file() { rm -rf "${BATS_FILE_TMPDIR:?}"/*; }

# recipe NAME FOLDER [VERSION] <YAML: specs/NAME.yaml, with an archive of FOLDER, and its own stack.
recipe() {
    local name=$1 version=${3:-1.0} rest
    local archive=$PWD/sources/$name-$version.tar.gz
    rest=$(cat)
    mkdir -p sources specs
    tar -czf "$archive" -C "$(dirname "$2")" "$(basename "$2")"
    {
        echo "name: $name"
        grep -q '^summary:' <<<"$rest" || echo "summary: One line"
        echo "license: MIT"
        echo "versions:"
        echo "  \"$version\":"
        echo "    url: file://$archive"
        echo "    sha256: $(sha256sum <"$archive" | cut -c -64)"
        echo "needs: [cc]"
        echo "$rest"
    } >"specs/$name.yaml"
    stack "$name" "$name: \"$version\""
}

# stack NAME COMPONENTS
stack() {
    mkdir -p specs/stacks
    printf 'name: %s\nversion: "2026.12"\ncomponents: {%s}\n' "$1" "$2" >"specs/stacks/$1.yaml"
}

# scripted NAME [YAML [VERSION]] <SCRIPT: a recipe that installs by running SCRIPT. That starts in
# the staged prefix, and has the functions of tests/fixtures/scripted.
scripted() {
    mkdir -p "trees/$1"
    cp "$FIXTURES"/scripted/* "trees/$1"
    cat >"trees/$1/script"
    # Or two tests make one archive in the same second, and each finds the other's download.
    echo "$PWD" >"trees/$1/made-in"
    printf 'build: {system: make}\n%s\n' "${2-}" | recipe "$1" "trees/$1" "${3-}"
}

# hello_recipe [YAML]: the recipe of the documentation.
hello_recipe() {
    recipe hello "$FIXTURES/hello" <<END
description: Free text.
homepage: https://example.org
uses: []
build:
  system: autotools
  flags: [--disable-static]
expect: [lib/libhello.so]
when:
  rocm:
    flags: ["--with-rocm={{gpu.rocm}}"]
    expect: [lib/hello/rocm.so]
${1-}
END
}

# The stack `pair`, shaped like UCX and Open MPI: greeter uses hello, and bundles a library.
pair_recipes() {
    hello_recipe 'module: {family: hello, set: {HELLO_HOME: "{{prefix}}"}}'
    recipe greeter "$FIXTURES/greeter" 2.0 <<'END'
uses: [hello]
devel-requires: [cc]
parts:
  word:
    source: third-party/w*
    license: BSD-3-Clause
    build: {system: make}
    expect: [lib/libword.so]
build: {system: make}
expect: [bin/greeter]
module:
  family: greeter
  set: {GREETER: "{{prefix}}/bin/greeter"}
END
    stack pair 'greeter: "2.0", hello: "1.0"'
}

# What means something to a shell, Tcl, Lua, an RPM spec or a deb's control file.
# shellcheck disable=SC2016,SC1003 # all of it is text
{
    AWKWARD='100% $HOME $(id) `id` %{name} %(id) %{ #1 "it'\''s" [pwd] ]] } { \n; café'
    AWKWARD_LINES=("$AWKWARD" '%post' '# no comment' 'Depends: nothing' 'a backslash \' '%endif')
    AWKWARD_NAMES=('a b' 'a_b' '100%' '%{name}' '$HOME' '#1' '"it'\''s"' '[a]' '{a,b}' '*' '?'
        'a\b' '(a)' '-a' 'café' 'space ')
}

awkward_recipe() {
    scripted awkward "summary: $(jq -n --arg text "$AWKWARD" '$text')
description: $(printf '%s\n\n' "${AWKWARD_LINES[@]}" | jq -Rs .)
module: {set: {AWKWARD: $(jq -n --arg text "$AWKWARD" '$text')}}" <<END
for name in ${AWKWARD_NAMES[*]@Q}; do
    put "files/\$name/\$name" "\$name"
    ln -s "no \$name" "files/\$name/\$name link"
    program "programs/\$name"
done
END
}

# mock_rocm FOLDER: as much of ROCm 6.4 as hpcpkg and the fixtures look at.
mock_rocm() {
    local library
    mkdir -p "$1"/{.info,include/hip,include/hsa,lib}
    echo 6.4.3 >"$1/.info/version"
    touch "$1/include/hip/hip_runtime.h" "$1/include/hsa/hsa.h"
    for library in libamdhip64.so.6 libhsa-runtime64.so.1; do
        echo 'int hipInit(unsigned flags) { return flags; }' |
            cc -x c -fPIC -shared -nostdlib "-Wl,-soname,$library" -o "$1/lib/$library" -
        ln -s "$library" "$1/lib/${library%.*}"
    done
}

# build STACK [OPTION...]: for Debian 12, unless an option names another distro.
build() {
    local distro=(--distro debian12)
    [[ " $* " != *" --distro "* ]] || distro=()
    hpcpkg build "${distro[@]}" --specs specs --stack "$@"
}

# A line for a script: four jobs of make. Each job waits until `pass_jobs` removes its file.
# shellcheck disable=SC2034 # for the tests
FOUR_JOBS='printf "all: 1 2 3 4\n1 2 3 4:\n\t@touch \$@.job; while [ -e \$@.job ]; do sleep 0.05; done" | make -f -'

waiting_jobs() { find "$HPCPKG_CACHE/v1/work" -name '*.job' 2>/dev/null || true; }
has_waiting_jobs() { [ "$(waiting_jobs | wc -l)" -ge "$1" ]; }

# pass_jobs TOTAL AT_ONCE: lets the jobs end one by one. Before each, exactly so many are running.
pass_jobs() {
    local left expected jobs
    for ((left = $1; left > 0; left--)); do
        expected=$((left < $2 ? left : $2))
        await has_waiting_jobs "$expected"
        mapfile -t jobs < <(waiting_jobs)
        same "${#jobs[@]} jobs" "$expected jobs"
        rm "${jobs[0]}"
    done
}

# result NAME [OUT]: the result folder of STACK-FLAVOUR.
result() { echo "${2:-$PWD/out}"/*/*/"$1-2026.12"; }

# ccache_count NAME: the sum of that figure over all of ccache's stores.
ccache_count() {
    local store
    for store in "$HPCPKG_CACHE"/v1/ccache/*; do
        CCACHE_DIR=$store ccache --print-stats
    done | awk -v name="$1" '$1 == name { count += $2 } END { print count }'
}

# unpack_debs RESULT FOLDER
unpack_debs() {
    local package
    for package in "$1"/packages/*.deb; do
        dpkg-deb --extract "$package" "$2"
    done
}

# same ACTUAL EXPECTED_LINE...
same() { diff -au <(printf '%s\n' "${@:2}") <(printf '%s\n' "$1") >&2; }

# with_opt FOLDER COMMAND...: on this host, with FOLDER/opt as /opt and no variables but PATH.
with_opt() { bwrap --dev-bind / / --bind "$1/opt" /opt env -i PATH=/usr/bin:/bin "${@:2}"; }
