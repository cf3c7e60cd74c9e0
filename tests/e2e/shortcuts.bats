# The shortcuts through an autotools build, on a real one: each is taken, and none changes a byte.
# shellcheck disable=SC2016 # for make and the shells in the sandbox

load ../lib/recipes

setup_file() { need_debian_archive; }

setup() {
    isolate
    scripted ground <<'END'
put include/ground.h '#ifndef GROUND_H
#define GROUND_H
static inline const char *ground_file(void) { return __FILE__; }
#endif'
END
    ladder_from "$FIXTURES/ladder"
    # autoreconf is the slowest part, and the same for every test.
    mkdir -p "$BATS_FILE_TMPDIR/sources"
    ln -s "$BATS_FILE_TMPDIR/sources" "$HPCPKG_CACHE/v1/sources"
}

# ladder_from FOLDER
ladder_from() {
    recipe ladder "$1" <<'END'
uses: [ground]
prepare: [[autoreconf, --install]]
build: {system: autotools, flags: [--disable-static, CFLAGS=-O2]}
when: {native: {needs: [autotools]}}
END
    ladder_with ''
}

# ladder_with AMENDMENT
ladder_with() { stack ladder "ground: \"1.0\", ladder: {version: \"1.0\", $1}"; }

log() { cat "$(result ladder-cpu)/logs/ladder.log"; }

# same_as_plain FLAVOUR OPTION...: leaves the files in quick/.
same_as_plain() {
    build ladder "${@:2}" --no-tuning --out plain
    unpack_debs "$(result "ladder-$1")" quick
    unpack_debs "$(result "ladder-$1" plain)" slow
    diff -r quick slow
}

@test "a build takes every shortcut, and gives the plain build's bytes" {
    build ladder --no-ccache
    run -0 log
    # Both files of rungs are compiled ahead. That of rails is left to libtool and the plain make.
    same "$(grep -o '[a-z]*\.c -fPIC' <<<"${output%%Making all in*}" | sort)" {count,label}".c -fPIC"
    grep '^libtool: compile: .*WIDTH=40.* -fPIC -DPIC -o .libs/' <<<"$output"
    same_as_plain cpu
    run -0 cat "$(result ladder-cpu plain)/logs/ladder.log"
    never_says ahead ccache
    grep -aF 'two words; $HOME' quick/opt/hpc/cpu/ladder/1.0/lib/libladder.so
    run -1 grep hpcpkg quick/opt/hpc/cpu/ladder/1.0/share/ladder/libtool
}

@test "ccache serves a second flavour and a changed flag, with the plain build's bytes" {
    need_program ccache
    build ladder
    [ "$(ccache_count preprocessed_cache_hit)" = 0 ]
    # Only label.c names its flavour, through __FILE__.
    build ladder --variant blue
    [ "$(ccache_count preprocessed_cache_hit)" = 2 ]
    # Only count.c has the number.
    ladder_with 'flags: [--with-steps=4]'
    build ladder --variant blue
    [ "$(ccache_count preprocessed_cache_hit)" = 4 ]
    same_as_plain cpu-blue --variant blue
    grep -aF /opt/hpc/cpu-blue/ground/1.0/include/ground.h \
        quick/opt/hpc/cpu-blue/ladder/1.0/lib/libladder.so
}

@test "configure's results are remembered for another flavour, but not for other flags or another script" {
    build ladder --no-ccache
    run -0 log
    never_says "size of long... (cached)"
    build ladder --no-ccache --variant blue
    run -0 cat "$(result ladder-cpu-blue)/logs/ladder.log"
    says "size of long... (cached) 8" "checking for ground.h... yes"
    sed -i '/sizeof_long=/s/8/4/' "$HPCPKG_CACHE"/v1/configured/*
    run -0 build ladder --no-ccache --variant green
    says "is damaged"
    grep -F "size of long... 8" "$(result ladder-cpu-green)/logs/ladder.log"
    local change
    for change in 'flags: [CFLAGS=-O1]' 'flags: [--with-steps=4]' 'prepare: [[sed, -i, "$a# ours", configure]]'; do
        ladder_with "$change"
        build ladder --no-ccache
        run -0 log
        says "size of long... 8"
    done
}

@test "ccache never answers for a compile with -g, nor with an assembler that a dependency brings" {
    need_program ccache
    ladder_with 'flags: ["CFLAGS=-O2 -g"]'
    build ladder
    scripted ground <<'END'
put include/ground.h 'const char *ground_file(void);'
put bin/as '#!/bin/sh
exec /usr/bin/as "$@"'
chmod +x bin/as
END
    ladder_with ''
    build ladder
    same "$(ccache_count cache_miss)" 0
}

@test "with static libraries and dependency tracking, objects are compiled ahead as make would" {
    cp -r "$FIXTURES/ladder" copy
    printf '%s\n' '$(noinst_LTLIBRARIES): CPPFLAGS += -DMORE=4' >>copy/rungs/Makefile.am
    printf '%s\n' '#if MORE != 4' '#error lost' '#endif' >>copy/rungs/count.c
    ladder_from copy
    sed -i 's/--disable-static, //' specs/ladder.yaml
    build ladder
    run -0 log
    # Before the plain make enters its first folder.
    [[ ${output%%Making all in*} == *" -c count.c -fPIC -DPIC -o .libs/"* ]]
    never_says "compiling again"
    same_as_plain cpu
}

@test "an object that was compiled ahead is compiled again if make then writes one of its headers" {
    cp -r "$FIXTURES/ladder" copy
    printf 'all-local:\n\techo "const char *ground_file(void); char late[] = \\"written late\\";" >../ground.h\n' \
        >>copy/rails/Makefile.am
    printf '\techo "char found[] = \\"found late\\";" >../maybe.h\n' >>copy/rails/Makefile.am
    printf '%s\n' '#if __has_include("../maybe.h")' '#include "../maybe.h"' '#endif' >>copy/rungs/count.c
    ladder_from copy
    build ladder
    [[ $(log) == *$'hpcpkg: compiling again, since make has written: ground.h\nmaybe.h\n'* ]]
    same_as_plain cpu
    grep -F "written late" quick/opt/hpc/cpu/ladder/1.0/lib/libladder.so
}

@test "no rule but a compile runs ahead of its turn" {
    cp -r "$FIXTURES/ladder" copy
    printf 'all-local:\n\techo "#define LATE 7" >../template\n' >>copy/rails/Makefile.am
    printf '$(librungs_la_OBJECTS): late.h\nlate.h:\n\tcat ../template | cat >late.h\n' >>copy/rungs/Makefile.am
    printf '#include "late.h"\n#if LATE != 7\n#error too early\n#endif\n' >>copy/rungs/count.c
    ladder_from copy
    build ladder
    run -0 log
    never_says "too early" "No such file"
}

@test "a flag that runs a command, and a hand-written Makefile, wait for the earlier folders" {
    local flag
    for flag in '`cat ../number`' '$(shell cat ../number)'; do
        rm -rf copy
        cp -r "$FIXTURES/ladder" copy
        printf 'all-local:\n\techo 7 >../number\n' >>copy/rails/Makefile.am
        echo "AM_CFLAGS = -DLATE=1$flag" >>copy/rungs/Makefile.am
        printf '%s\n' '#define QUOTED(x) #x' '#define TEXT(x) QUOTED(x)' 'char late[] = "late " TEXT(LATE);' >>copy/rungs/count.c
        mkdir copy/own
        printf 'all install:\n\ttest "$(NUMBER)" = 7\ninclude made\nmade:\n\techo NUMBER=`cat ../number` >$@\n' >copy/own/Makefile
        sed -i 's/^SUBDIRS = rails/& own/' copy/Makefile.am
        grep -q 'rails own' copy/Makefile.am
        ladder_from copy
        rm -rf out quick
        build ladder
        unpack_debs "$(result ladder-cpu)" quick
        grep -F "late 17" quick/opt/hpc/cpu/ladder/1.0/lib/libladder.so
    done
}

@test "an object that two folders share has the flags of the first" {
    cp -r "$FIXTURES/ladder" copy
    printf '%s\n' '#ifdef FIRST' 'char origin[] = "by the first";' '#endif' >copy/rungs/shared.c
    printf '%s\n' 'AM_CFLAGS = -DFIRST' 'noinst_LTLIBRARIES += libfirst.la' \
        'libfirst_la_SOURCES = ../rungs/shared.c' >>copy/rails/Makefile.am
    printf '%s\n' 'noinst_LTLIBRARIES += libsecond.la' 'libsecond_la_SOURCES = shared.c' >>copy/rungs/Makefile.am
    echo 'libladder_la_LIBADD += rungs/libsecond.la' >>copy/Makefile.am
    ladder_from copy
    build ladder
    same_as_plain cpu
    grep -F "by the first" quick/opt/hpc/cpu/ladder/1.0/lib/libladder.so
}

@test "a ccache that cannot run in the sandbox is left out, with a note" {
    mkdir bin
    printf '#!/no/such/shell\n' >bin/ccache
    chmod +x bin/ccache
    PATH=$PWD/bin:$PATH run -0 build ladder
    says "ladder is compiled without $PWD/bin/ccache"
}

@test "an error in a folder that is made ahead fails the build, with the compiler's words" {
    ladder_with 'flags: [--with-steps=unknown_name]'
    run -2 build ladder
    says "ladder failed in make" "'unknown_name' undeclared"
}

@test "a recipe with a tuning of format 1 gives the same packages" {
    build ladder --out plain
    sed -i '/sha256:/a\    tuning: {ladder: {shell: dash, ahead: [[rails]], precompile: [{folders: [rungs], headers: [config.h]}]}}' \
        specs/ladder.yaml
    grep tuning specs/ladder.yaml
    build ladder
    diff -r "$(result ladder-cpu)/packages" "$(result ladder-cpu plain)/packages"
}

@test "the main tree does not wait for a part that is built beside it, but its users do" {
    mkdir -p trees/tool/late
    cp -r "$FIXTURES"/hello/* trees/tool
    cp "$FIXTURES"/scripted/* trees/tool/late
    echo 'put bin/late whole' >trees/tool/late/script
    echo 'prefix=${1#*=}; echo "late: $ac_cv_late, $(wc -c <"$prefix/bundled/bin/late") bytes"
        test -x "$prefix/bundled/bin/late"' >>trees/tool/configure
    recipe tool trees/tool <<<'build: {system: autotools}
parts: {late: {source: late, build: {system: make}}}
beside: {late: [bin/late]}
env: {ac_cv_late: assumed}'
    scripted user 'uses: [tool]' <<<'cp /opt/hpc/cpu/tool/1.0/bundled/bin/late seen'
    stack user 'tool: "1.0", user: "1.0"'
    build user
    grep -x "late: assumed, 0 bytes" "$(result user-cpu)/logs/tool.log"
    unpack_debs "$(result user-cpu)" unpacked
    same "$(cat unpacked/opt/hpc/cpu/{user/1.0/seen,tool/1.0/bundled/bin/late})" whole whole
    sed -i 's/beside: {late/beside: {lat/' specs/tool.yaml
    run -1 build user
    says specs/tool.yaml: "tool has no part 'lat'"
}
