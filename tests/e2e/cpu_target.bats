#!/usr/bin/env bats
# No package depends on the build host's CPU, and a site can name the nodes'.
# shellcheck disable=SC2016 # the recipes' scripts expand their variables

load ../lib/recipes

setup() {
    need_debian_archive
    [ "$(uname -m)" = x86_64 ] || skip "the tests name CPUs of x86_64"
    grep -qw sse4_2 /proc/cpuinfo || skip "this CPU is no newer than the oldest"
    isolate
}

# Each line of share/seen is 0 for the oldest CPU, 1 with SSE4.2, and 2 with AVX-512.
seeing_recipe() {
    scripted seeing <<'END'
mkdir share
cat >/tmp/level.c <<'C'
#if defined __AVX512F__
2
#elif defined __SSE4_2__
1
#else
0
#endif
C
for flags in "" -march=native "-mtune=native -march=native -O2" -march=skylake-avx512; do
    for compiler in $CC gcc /usr/bin/cc; do
        $compiler $flags -E -P /tmp/level.c
    done | sort -u >>share/seen
done
END
}

# levels [OPTION...]
levels() {
    build seeing "$@" >summary
    rm -rf node && unpack_debs "$(result seeing-cpu)" node
    xargs <node/opt/hpc/cpu/seeing/1.0/share/seen
}

@test "a build's flags for the host's CPU do not reach the compiler" {
    seeing_recipe
    same "$(levels)" "0 0 0 2"
    same "$(levels --cflags -O1)" "0 0 0 2"
    jq -e 'has("cpu-target") | not' "$(result seeing-cpu)/report.json"
}

@test "nor do they on libtool's short way, where the CPU target arrives too" {
    mkdir tree
    cp "$FIXTURES/ladder/LICENSE" tree
    echo 'AC_INIT([level], [1.0]) AM_INIT_AUTOMAKE([foreign]) AC_PROG_CC LT_INIT AC_CONFIG_FILES([Makefile]) AC_OUTPUT' |
        sed 's/ \(A[CM]_\|LT_\)/\n\1/g' >tree/configure.ac
    printf '%s\n' 'lib_LTLIBRARIES = liblevel.la' 'liblevel_la_SOURCES = level.c' 'AM_CFLAGS = -march=native' >tree/Makefile.am
    printf '%s\n' '#if defined __AVX__' 'char level[] = "for the host";' '#elif defined __SSE4_2__' \
        'char level[] = "for the target";' '#else' 'char level[] = "for any CPU";' '#endif' >tree/level.c
    recipe level tree <<<'build: {system: autotools, flags: [--disable-static]}
build-needs: [autotools]'
    build level
    unpack_debs "$(result level-cpu)" node
    grep -F "for any CPU" node/opt/hpc/cpu/level/1.0/lib/liblevel.so
    build level --cpu-target x86-64-v2
    unpack_debs "$(result level-cpu)" node
    grep -F "for the target" node/opt/hpc/cpu/level/1.0/lib/liblevel.so
    grep -E "^libtool: compile: .* level.c " "$(result level-cpu)/logs/level.log"
}

@test "a site's CPU target reaches every compile but one that names its own, and the report says so" {
    seeing_recipe
    mkdir specs/sites
    echo '{name: ours, settings: {cpu-target: X86-64-v2}}' >specs/sites/ours.yaml
    same "$(levels --site ours)" "1 1 1 2"
    grep -F "need a CPU that has all instructions of x86-64-v2" summary
    jq -e '."cpu-target" == "x86-64-v2"' "$(result seeing-cpu)/report.json"
    cp -r "$(result seeing-cpu)" newer
    same "$(levels --site ours --cpu-target '')" "0 0 0 2"
    run hpcpkg diff newer "$(result seeing-cpu)"
    says cpu-target x86-64-v2
    same "$(levels --lock newer/lock.yaml)" "1 1 1 2"
    run -1 build seeing --lock newer/lock.yaml --cpu-target znver3
    says "the CPU target (--cpu-target)"
}

@test "what the user's own -march=native has compiled is not reused on another kind of CPU" {
    seeing_recipe
    build seeing --cflags -march=native
    build seeing --cflags -O1
    sed 's/^flags.*/& newer/' /proc/cpuinfo >cpuinfo
    is_cached_elsewhere() {
        bwrap --dev-bind / / --ro-bind cpuinfo /proc/cpuinfo bash -c 'build seeing --dry-run --json "$@"' - "$@" |
            jq '.builds[0].steps[] | select(.name == "seeing") | .cached'
    }
    export -f build hpcpkg
    export PROGRAM
    same "$(is_cached_elsewhere --cflags -O1) $(is_cached_elsewhere --cflags -march=native)" "true false"
}

@test "a CPU target that is no CPU is refused with the next step" {
    seeing_recipe
    run -1 build seeing --cpu-target native
    says "a different CPU on each build host" "--help=target"
    run -1 build seeing --cpu-target=-march=znver3
    says "such as x86-64-v3 or znver3"
    run -2 build seeing --cpu-target zen3
    says "bad value 'zen3'" "name an older CPU or a newer --compiler"
}
