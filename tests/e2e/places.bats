# What a component installs in a conventional folder is found, and hides nothing of the system's.
# shellcheck disable=SC2016 # the nodes' shells expand them
# shellcheck disable=SC2034 # under_each_tool reads TOOLS, and FUNCTIONS reads CC

load ../lib/hierarchy

TOP=/opt/hpc/cpu
TOOLS=(lmod environment-modules lmod-tcl env.sh)

# For a script of `scripted`: answers FILE FUNCTION TEXT is a library with a linker's link, and
# asks FILE FUNCTION FLAG... is a program that prints what the function returns.
FUNCTIONS='answers() {
    echo "const char *$2(void) { return \"$3\"; }" >/tmp/answer.c
    library "$1" /tmp/answer.c
    ln -s "${1##*/}" "${1%.so.*}.so"
}
asks() {
    mkdir -p "${1%/*}"
    echo "int puts(const char *); const char *$2(void); int main(void) { puts($2()); }" |
        $CC -x c -o "$1" - -x none "${@:3}"
}'

# component NAME [YAML] <SCRIPT
component() { scripted "$1" "${2-}" <<<"$FUNCTIONS"$'\n'"$(cat)"; }

setup_file() {
    need_debian_archive
    need_program patchelf
    isolate "$BATS_FILE_TMPDIR"
    local tool pid pids=()
    for tool in lmod environment-modules; do
        shared_node debian12 "$tool" gcc libc6-dev zlib1g-dev pkg-config >"$tool.root" 3>&- &
        pids+=($!)
    done
    shared_node debian12 gcc libc6-dev clang cmake make meson pkg-config >builders.root 3>&- &
    pids+=($!)
    component wide <<'END'
answers lib64/libwide.so.1 wide wide
answers "lib/$($CC -print-multiarch)/libarch.so.1" arch arch
put include/wide.h 'const char *wide(void), *arch(void);'
put lib64/pkgconfig/wide.pc "Name: wide
Version: 1
Description: wide
Cflags: -I$PREFIX/include
Libs: -L$PREFIX/lib64 -lwide"
put share/pkgconfig/shared.pc $'Name: shared\nVersion: 2\nDescription: shared'
put lib64/cmake/Wide/WideConfig.cmake 'set(WIDE_TEXT package)'
put sbin/wided $'#!/bin/sh\necho daemon'
chmod +x sbin/wided
put lib/python3.11/site-packages/wide.py 'print("python")'
put share/perl5/Wide.pm 'print "perl\n"; 1;'
put share/aclocal/wide.m4 'dnl'
put man/man1/wide.1 page
put share/info/wide.info page
echo '#include <dlfcn.h>
int main(void) { return !dlopen("libwide.so.1", RTLD_NOW); }' >/tmp/open.c
mkdir bin
$CC -o bin/opens /tmp/open.c $LDFLAGS
END
    component zed <<'END'
answers lib64/libz.so.1 zlibVersion ours
answers lib64/libbeside.so.1 beside beside
asks bin/with-flags zlibVersion lib64/libz.so.1 $LDFLAGS
asks bin/without-flags zlibVersion lib64/libz.so.1
asks bin/other-path zlibVersion lib64/libz.so.1 -Wl,-rpath,/usr/local/lib/other
END
    component private <<'END'
answers lib/private/libz.so.1 zlibVersion private
asks bin/private zlibVersion lib/private/libz.so.1 $LDFLAGS
END
    component above 'uses: [zed]' <<'END'
asks bin/above zlibVersion -lz -Wl,-rpath,'$ORIGIN'
END
    component above-private 'uses: [private]' <<END
asks bin/above-private zlibVersion -L$TOP/private/1.0/lib/private -lz \$LDFLAGS
END
    # The node has this library, and the build root has not.
    component late <<<'answers lib/libpkgconf.so.3 late late'
    # As the same library would be, over another MPI.
    component twin <<<'answers lib/libwide.so.1 wide twin'
    stack all 'wide: "1.0", zed: "1.0", private: "1.0", above: "1.0", above-private: "1.0", late: "1.0", twin: "1.0"'
    build all
    unpack_debs "$(result all-cpu)" lua
    cp -a lua tcl
    find tcl -name '*.lua' -delete
    for pid in "${pids[@]}"; do
        wait "$pid"
    done
}

# in_login_shell TOOL <SCRIPT: there `use NAME` loads a component. 'builders' is env.sh on a node
# with Clang, CMake and Meson.
in_login_shell() {
    local files=lua node=${1%-tcl} use='module load "$1-cpu/1.0"'
    [ "$1" != lmod-tcl ] || files=tcl
    [ "$1" != env.sh ] || node=lmod
    [[ $1 != env.sh && $1 != builders ]] || use=". $TOP/\$1/1.0/env.sh"
    on_node "$(<"$BATS_FILE_TMPDIR/$node.root")" --mount "$BATS_FILE_TMPDIR/$files/opt" /opt \
        bash -lc "cd /tmp; module use /opt/hpc/modulefiles; CC=gcc; use() { $use; }
$FUNCTIONS
$(cat)" </dev/null
}

@test "with no module, a program loads the library of its component or of one that it uses" {
    same "$(in_login_shell env.sh <<END
for program in $TOP/{zed,private,above,above-private}/1.0/bin/*; do \$program; done
$TOP/wide/1.0/bin/opens && echo opened
END
    )" ours ours ours private ours private opened
}

@test "a vendor's program loads the library in lib64 of a component that it uses" {
    (CC=cc && eval "$FUNCTIONS" &&
        asks vendor/bin/vendor zlibVersion "$BATS_FILE_TMPDIR/lua$TOP/zed/1.0/lib64/libz.so.1")
    touch vendor/LICENSE
    recipe vendor vendor <<<$'uses: [zed]\nbuild: {system: binary}'
    stack vendor 'vendor: "1.0", zed: "1.0"'
    build vendor
    unpack_debs "$(result vendor-cpu)" node
    same "$(with_opt node $TOP/vendor/1.0/bin/vendor)" ours
}

@test "after a load, the compiler and pkg-config find headers and libraries" {
    under_each_tool "wide arch" "-I$TOP/wide/1.0/include -L$TOP/wide/1.0/lib64 -lwide" 2 daemon <<'END'
use wide
printf '#include <stdio.h>\n#include <wide.h>\nint main(void) { printf("%%s %%s\\n", wide(), arch()); }' >x.c
gcc x.c -lwide -larch && ./a.out
pkg-config --cflags --libs wide | xargs
pkg-config --modversion shared
wided
END
}

@test "after a load, Python, Perl and CMake find their modules and packages" {
    need_program cmake
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(p C)' 'find_package(Wide REQUIRED)' \
        'find_library(WIDE wide)' 'file(WRITE found "${WIDE_TEXT}\n${WIDE}\n")' >CMakeLists.txt
    same "$(with_opt "$BATS_FILE_TMPDIR/lua" sh -c ". $TOP/wide/1.0/env.sh
        python3 -Bc 'import wide'; perl -MWide -e1; cmake -B build . >&2; cat found")" \
        python perl package $TOP/wide/1.0/lib64/libwide.so
}

@test "only the variables for pages get an empty entry, also when others were set and empty" {
    local wide=$TOP/wide/1.0
    under_each_tool "INFOPATH=$wide/share/info:" "MANPATH=$wide/man:" "$wide/share/aclocal" <<'END'
export CPATH= LIBRARY_PATH= LD_LIBRARY_PATH= PYTHONPATH= PERL5LIB=
unset MANPATH
use wide
env | grep -E '^[A-Z][A-Z5_]*(PATH|LIB)=(:|.*::|.*:$)' | grep -v ^MODULEPATH | tr -s : | sort
printenv ACLOCAL_PATH
END
}

@test "the system's programs keep their libraries, also one that the build root lacks" {
    under_each_tool 1 1 ours <<'END'
use zed; use late
ldd /usr/bin/dpkg-deb | grep -cE 'libz.so.1 => (/usr)?/lib/'
ldd /usr/bin/pkgconf | grep -cE 'libpkgconf.so.3 => (/usr)?/lib/'
with-flags
END
}

@test "a user's program gets the module's copy of a system library, also with a run path of its own" {
    under_each_tool ours ours late beside static static <<'END'
use zed; use late
asks ./plain zlibVersion -lz && ./plain
asks ./own zlibVersion -lz -Wl,-rpath,/tmp && ./own
asks ./late late -lpkgconf -Wl,-rpath,/tmp && ./late
(unset COMPILER_PATH; asks ./beside beside -lbeside) && ./beside
echo 'int main(void) { return 0; }' | gcc -x c -static-pie -o static - && ./static && echo static
echo -static-pie >flags
echo 'int main(void) { return 0; }' | gcc -x c @flags -o static - && ./static && echo static
END
}

@test "a user's program keeps the library that it was linked with, under another module or none" {
    under_each_tool wide wide wide wide wide wide <<'END'
(use wide
    asks ./plain wide -lwide
    asks ./own wide -Wl,-static -lm -Wl,-Bdynamic -lwide -Wl,-rpath,/tmp
    echo -lwide >flags
    asks ./long wide @flags)
./plain; ./own; ./long
use twin
./plain; ./own; ./long
END
}

@test "so does one that Clang links, or that CMake or Meson installs, and no run path has an empty entry" {
    same "$(in_login_shell builders <<'END'
echo 'int puts(const char *); const char *wide(void); int main(void) { puts(wide()); }' >main.c
echo 'int helper;' >helper.c
printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(p C)' 'find_library(WIDE wide)' \
    'add_library(helper SHARED helper.c)' 'add_executable(found main.c)' 'add_executable(named main.c)' \
    'target_link_libraries(found ${WIDE})' 'target_link_libraries(named helper wide)' \
    'install(TARGETS found named)' >CMakeLists.txt
echo "project('p', 'c')
executable('meson', 'main.c', dependencies: dependency('wide'), install: true)" >meson.build
(use wide
    CC=clang asks bin/clang wide -lwide
    cmake -B by-cmake . && cmake --build by-cmake && cmake --install by-cmake --prefix /tmp
    meson setup by-meson --prefix /tmp && meson install -C by-meson) >&2
use twin
for program in bin/*; do
    echo "$program $($program) $(readelf -d "$program" | sed -n 's/.*(RPATH).*\[\(.*\)\]/\1/p')"
done
END
    )" bin/{clang,found,meson,named}" wide $TOP/wide/1.0/lib64/"
}

@test "a module leaves a link alone where it takes no library from the module" {
    same "$(in_login_shell builders <<'END'
use wide
mkdir mine other
library() { gcc -shared -fPIC -Wl,-soname,"${1##*/}" -o "$1" "$2"; }
answers mine/libwide.so.1 wide mine
answers other/libwide.so.1 wide other
asks ./own wide -Lmine -lwide -Wl,-rpath,/tmp/mine
LD_LIBRARY_PATH='' ./own; LD_LIBRARY_PATH=other ./own
LD_RUN_PATH=/tmp/mine asks ./both wide -Lmine -lwide -Wl,--no-as-needed -larch && env -u LD_LIBRARY_PATH ./both
LD_RUN_PATH=/users/own asks ./none getlogin && readelf -d none | grep -o '\[/.*'
mkdir tools
cp "$(readlink -f /usr/bin/clang)" tools/clang
printf '#!/bin/sh\necho its own ld\n' >tools/ld
chmod +x tools/ld
touch main.o
tools/clang main.o
END
    )" mine other mine "[/users/own]" "its own ld"
}

@test "unloading takes all of it back" {
    local TOOLS=(lmod environment-modules lmod-tcl)
    under_each_tool "" <<'END'
use zed; use wide
module unload zed-cpu/1.0 wide-cpu/1.0
env | grep -v '^_' | grep /opt/hpc/cpu
END
}

@test "what is for builds goes into -devel, wherever the libraries are" {
    run -0 dpkg-deb --contents "$(result all-cpu)"/packages/hpc-wide-cpu-1.0_*
    says "lib64/libwide.so.1"
    never_says .pc .cmake "libwide.so " "libarch.so " include
}

@test "a build finds it all too, without CPPFLAGS and LDFLAGS" {
    component user 'uses: [wide]' <<'END'
asks bin/user wide -include wide.h -lwide
{ wided; perl -MWide -e1; printenv PKG_CONFIG_PATH PYTHONPATH ACLOCAL_PATH; } >seen
END
    stack user 'user: "1.0", wide: "1.0"'
    build user
    unpack_debs "$(result user-cpu)" node
    same "$(with_opt node $TOP/user/1.0/bin/user; cat node$TOP/user/1.0/seen)" wide daemon perl \
        $TOP/wide/1.0/lib64/pkgconfig:$TOP/wide/1.0/share/pkgconfig \
        $TOP/wide/1.0/lib/python3.11/site-packages $TOP/wide/1.0/share/aclocal
}

@test "a program that was linked with a build tool's copy of a system library is refused" {
    component linked 'build-uses: [zed]' <<<'asks bin/linked zlibVersion $LDFLAGS -lz'
    stack linked 'linked: "1.0", zed: "1.0"'
    run -3 build linked
    says "bin/linked was linked with the libz.so.1 of zed, which is only for the build" "under 'uses'"
}

@test "a build's Fortran compiler finds the .mod files of what it uses" {
    component mods 'build-needs: [fortran]' <<'END'
mkdir include lib64
echo 'module one; integer, parameter :: a = 1; end module' | $FC -ffree-form -x f95 -fsyntax-only -Jinclude -
echo 'module two; integer, parameter :: b = 2; end module' | $FC -ffree-form -x f95 -fsyntax-only -Jlib64 -
END
    component sum $'uses: [mods]\nbuild-needs: [fortran]' <<'END'
echo 'use one; use two; print "(i0)", a + b; end' >/tmp/sum.f90
gfortran -o /tmp/sum /tmp/sum.f90
/tmp/sum >sum
END
    stack sum 'sum: "1.0", mods: "1.0"'
    build sum
    unpack_debs "$(result sum-cpu)" node
    same "$(cat node$TOP/sum/1.0/sum)" 3
}

@test "after a load, CMake still gives a program the run path to a library" {
    need_program cmake
    echo 'const char *wide(void); int main(void) { return !wide(); }' >main.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(p C)' 'find_library(WIDE wide)' \
        'add_executable(main main.c)' 'target_link_libraries(main ${WIDE})' >CMakeLists.txt
    with_opt lua sh -c ". $TOP/wide/1.0/env.sh; cmake -B linked . && cmake --build linked"
    with_opt lua linked/main
}

@test "a shim or a mock does not take the place of the library that a program was linked with" {
    component tool 'uses: [wide]' <<'END'
asks bin/wide wide -lwide $LDFLAGS
asks bin/zlib zlibVersion -l:libz.so.1 $LDFLAGS
answers libexec/preload/libwide.so.1 wide shim
answers share/tests/libz.so.1 zlibVersion mock
END
    stack tool 'tool: "1.0", wide: "1.0"'
    build tool
    unpack_debs "$(result tool-cpu)" node
    same "$(with_opt node $TOP/tool/1.0/bin/wide)" wide
    [[ $(with_opt node $TOP/tool/1.0/bin/zlib) == 1.* ]]
}

@test "-l finds a library behind a linker script or with \$ORIGIN, also where share is a link" {
    component odd <<'END'
mkdir -p usr/share
ln -s usr/share share
put include/odd.h
answers lib/libscript.so.1 script script
rm lib/libscript.so
put lib/libscript.so 'INPUT(libscript.so.1)'
answers lib/inner/libinner.so.1 inner inner
echo 'const char *inner(void); const char *outer(void) { return inner(); }' >/tmp/outer.c
library lib/libouter.so /tmp/outer.c lib/inner/libinner.so.1 -Wl,-rpath,'$ORIGIN/inner'
END
    build odd
    unpack_debs "$(result odd-cpu)" node
    same "$(with_opt node bash -c "CC=gcc; $FUNCTIONS; . $TOP/odd/1.0/env.sh
        asks ./one script -include odd.h -lscript && ./one; asks ./two outer -louter && ./two")" script inner
    same "$(with_opt node sh -c './one; ./two')" script inner
}
