#!/usr/bin/env bats
# Headers are precompiled, and compiles go through ccache, under any build system and with no word
# in the recipe. Neither changes a byte.
# shellcheck disable=SC2016 # for the shell in the sandbox

load ../lib/recipes

setup() {
    need_debian_archive
    isolate
}

# many <SCRIPT: the recipe `many`. It has eight sources in src/, which start with $PREAMBLE, and a
# header big.h that is long enough to pay. `compile N [FLAG...]` compiles one of them.
many() {
    local number
    {
        echo 'objects=$PWD/share; mkdir share; cd $SOURCE
            compile() { number=$1; shift; $CC -O2 -H -Iinclude "$@" -c src/$number.c -o $number.o; mv $number.o $objects; }
            compile_all() { for each in 1 2 3 4 5 6 7 8; do compile $each "$@"; done; }'
        cat
    } >script
    mkdir -p trees/many/{src,include}
    { echo '#ifndef BIG_H
#define BIG_H
#include "value.h"
static inline const char *big_file(void) { return __FILE__; }'
        printf 'int a_long_name_for_function_%d(int first, int second);\n' {1..4000}
        echo '#endif'; } >trees/many/include/big.h
    [ -e trees/many/include/value.h ] || echo '#define VALUE 1' >trees/many/include/value.h
    for number in {1..8}; do
        printf '%s\n' "/* $number */" "${PREAMBLE:-#include <big.h>}" \
            "const char *names[] = {__FILE__, __BASE_FILE__};" \
            "int value(const char **file) { *file = big_file(); return VALUE + $number; }" \
            "${BODY-}" >"trees/many/src/$number.c"
    done
    scripted many 'keep-files: ["*"]' <script
}

# check COUNT [OPTION...]: so many compiles had a precompiled header, and all have the plain bytes.
check() {
    build many --no-ccache "${@:2}"
    same "$(grep -c '^! .*\.gch$' out/*/*/*/logs/many.log)" "$1"
    build many --no-tuning --out plain "${@:2}"
    run -1 grep '\.gch$' plain/*/*/*/logs/many.log
    diff -r out/*/*/*/packages plain/*/*/*/packages
}

@test "what most sources include first is precompiled" {
    PREAMBLE=$'// one\n#  define FIRST /* two\n */ \\\n 1\r\n#ifdef FIRST\n#include<stdio.h>\n#endif\n#include "big.h"' \
        many <<<'compile_all; [ "$(ls -A src | wc -l)" = 8 ]'
    check 7
}

@test "so it is in a portable root, and with the user's flags" {
    need_program micromamba
    many <<<compile_all
    check 7 --root portable --cflags -O1
}

@test "other flags, debug information and C++ get none" {
    many <<<'compile 1; compile 2; compile 3; compile 4; compile 5 -DOTHER; compile 6 -g; compile 7 -xc; compile 8'
    check 4
}

@test "nothing is precompiled for four sources, or if each source has flags of its own" {
    many <<<'rm src/[5-8].c; compile 1; compile 2; compile 3; compile 4'
    check 0
    rm -rf out plain
    many <<<'for each in 1 2 3 4 5 6 7 8; do compile $each -DNAME=$each; done'
    check 0
}

@test "a header that the build changes is read again" {
    many <<<'compile_all; echo "#define VALUE 2" >include/value.h; compile 8'
    check 7
}

@test "a new header that #include finds first is read" {
    PREAMBLE=$'#include <stdlib.h>\n#include <big.h>' many <<<'compile_all -Ifirst
        mkdir first; echo "#define BIG_H
        #define VALUE 2
        #define big_file() 0" >first/stdlib.h; compile 8 -Ifirst'
    check 7
}

@test "the file of dependencies names the precompiled headers" {
    many <<<'compile_all -MD -MP -MF last.d -MT last.o
        printf "include last.d\nlast.o:\n\techo remade >remade\n" >rules
        touch last.o; make -f rules last.o; [ ! -e remade ]
        make -f rules -W include/value.h last.o; [ -e remade ]
        rm include/value.h; make -f rules last.o'
    check 7
}

@test "two folders whose own headers have one name share nothing" {
    PREAMBLE=$'#include <big.h>\n#include "own.h"' BODY='const char *own = OWN;' many <<'END'
cp -r src other
printf '#pragma once\n#define OWN "src"\n' >src/own.h
printf '#pragma once\n#define OWN "other"\n' >other/own.h
compile_all
$CC -O2 -H -Iinclude -c other/1.c -o $objects/other.o
END
    check 8
}

@test "a preamble is not precompiled if it does more a second time, or leaves a state behind" {
    local header register=r15
    [ "$(uname -m)" = x86_64 ] || register=x28
    mkdir -p trees/many/include
    for header in 'static int counted[] = {__COUNTER__};' $'#ifdef SEEN\n#define TWICE\n#endif\n#define SEEN' \
        $'#pragma once\n#pragma pack(1)' $'#pragma once\n#pragma GCC visibility push(hidden)' \
        $'#pragma once\n#pragma GCC diagnostic error "-Wshadow"' $'#pragma once\nasm(".incbin \\"script\\"");' \
        $'#pragma once\nconst char *base = __BASE_FILE__;' \
        $'#pragma once\nstatic inline __attribute__((optimize("O0"))) void slow(void) {}' \
        $'#pragma once\nregister long kept asm("'"$register"'");'; do
        echo "$header" >trees/many/include/odd.h
        PREAMBLE=$'#include <odd.h>\n#include <big.h>' many <<<compile_all
        rm -rf out plain
        check 0
    done
}

@test "a compile that fails only with the precompiled header is done again without it" {
    mkdir -p trees/many/include
    printf '%s\n' '#define VALUE 1' '#pragma GCC diagnostic ignored "-Wunused-variable"' >trees/many/include/value.h
    BODY='void idle(void) { int unused; }' many <<<'compile_all -Wall -Werror'
    check 0
    run -1 grep 'error:' out/*/*/*/logs/many.log
}

@test "an error in a source is reported once, in the compiler's words" {
    many <<<'echo "int broken = missing;" >>src/8.c; compile_all'
    run -2 build many
    same "$(grep -c "'missing' undeclared" "$HPCPKG_CACHE"/v1/work/*many/log)" 1
}

@test "ccache serves a second flavour under plain make and CMake, but not what is built only once" {
    need_program ccache
    many <<<compile_all
    mkdir typed
    cp "$FIXTURES/ladder/LICENSE" typed
    echo 'int main(void) { return 0; }' >typed/a.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(a C)' 'add_executable(a a.c)' 'install(TARGETS a)' \
        >typed/CMakeLists.txt
    recipe typed typed <<<'build: {system: cmake}'
    scripted once 'cpu-only: true' <<<'mkdir share; echo "int once;" >/tmp/once.c; $CC -c /tmp/once.c -o share/once.o'
    stack all 'many: "1.0", typed: "1.0", once: "1.0"'
    build all
    same "$(ccache_count cache_miss) $(ccache_count preprocessed_cache_hit)" "9 0"
    build all --variant blue
    same "$(ccache_count cache_miss) $(ccache_count preprocessed_cache_hit)" "9 9"
    build all --variant blue --no-tuning --out plain
    diff -r "$(result all-cpu-blue)/packages" "$(result all-cpu-blue plain)/packages"
}

@test "ccache tells two precompiled headers apart by their code, and not by a macro that nothing uses" {
    need_program ccache
    mkdir -p trees/many/include
    local header=$'#define VALUE given()\nstatic inline int given(void) { return %s; }\n#define UNUSED %s\n'
    # shellcheck disable=SC2059 # the header is the format
    with() { printf "$header" "$@" >trees/many/include/value.h && many <<<compile_all && build many; }
    with 1 1
    same "$(grep -c '^! .*\.gch$' out/*/*/*/logs/many.log)" 7
    with 1 2
    same "$(ccache_count cache_miss) $(ccache_count preprocessed_cache_hit)" "8 8"
    rm -r out
    with 2 2
    same "$(ccache_count cache_miss) $(ccache_count preprocessed_cache_hit)" "16 8"
    build many --no-tuning --out plain
    diff -r out/*/*/*/packages plain/*/*/*/packages
}

@test "ccache keeps nothing of a source that its preprocessed text does not describe" {
    need_program ccache
    local body
    for body in $'#pragma GCC optimize("Os")\n#ifdef __OPTIMIZE_SIZE__\nint small = 1;\n#endif' \
        'const char *here(void) { return __builtin_FILE(); }'; do
        BODY=$body many <<<compile_all
        rm -rf out plain
        build many
        build many --no-tuning --out plain
        diff -r out/*/*/*/packages plain/*/*/*/packages
        same "$(ccache_count files_in_cache)" 0
    done
}
