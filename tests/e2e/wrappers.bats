#!/usr/bin/env bats
# No build can lose the chosen compiler or the user's flags, and nothing that ships names a wrapper.
# shellcheck disable=SC2016 # the recipes' scripts expand their variables

load ../lib/recipes

TOP=/opt/hpc/cpu
VENDOR=/opt/vendor/a-long-folder-name/bin

# The site `ours` has a compiler that defines VENDOR, and that calls the root's gcc by its name.
setup() {
    need_debian_archive
    isolate
    mkdir -p vendor/bin specs/sites
    printf '#!/bin/sh\nexec gcc -DVENDOR=vendor "$@"\n' >vendor/bin/vcc
    chmod +x vendor/bin/vcc
    cp vendor/bin/vcc vendor/bin/vcxx-1
    cat >specs/sites/ours.yaml <<END
name: ours
mounts: [{path: ${VENDOR%/bin}, from: ../../vendor}]
compiler: {name: vendor, version: "1", cc: $VENDOR/vcc, cxx: $VENDOR/vcxx-1}
END
}

@test "every name of a compiler leads to the chosen one, with the user's flags last" {
    scripted names <<'END'
mkdir share
for name in cc gcc vcc $CC c++ g++ vcxx $CXX; do
    echo VENDOR WHO | $name -DWHO=recipe -w -E -P - >>share/seen
done
END
    build names --site ours --cflags -DWHO=c --cxxflags -DWHO=cxx
    unpack_debs "$(result names-cpu)" node
    same "$(cat node$TOP/names/1.0/share/seen)" "vendor c"{,,,} "vendor cxx"{,,,}
    run -0 build names --site ours --cflags -DWHO=other --cxxflags -DWHO=cxx --dry-run
    says "the environment changed"
}

@test "with the distro's GCC and no flags a build calls the compiler by its own path" {
    scripted direct <<<'put share/seen "$CC $(command -v gcc)"'
    build direct
    unpack_debs "$(result direct-cpu)" node
    same "$(cat node$TOP/direct/1.0/share/seen)" "/usr/bin/gcc /usr/bin/gcc"
}

@test "the user's flags win over those of CMake's build type" {
    mkdir tree
    printf '#if defined __OPTIMIZE__ || defined NDEBUG || !defined VENDOR\n#error lost\n#endif\nint main(void) {}\n' >tree/a.c
    printf 'cmake_minimum_required(VERSION 3.13)\nproject(a C)\nadd_executable(a a.c)\ninstall(TARGETS a)\n' >tree/CMakeLists.txt
    recipe typed tree <<<'build: {system: cmake}'
    build typed --site ours --cflags '-O0 -UNDEBUG'
    run -2 build typed --site ours
    says "#error lost"
}

@test "an MPI's wrapper reaches the build's flags, and ships with the real compiler" {
    scripted lone 'provides: [mpi]
dependent-env: {LONE_CC: "{{cc}}"}' <<'END'
put bin/mpicc "#!/bin/sh
exec \${LONE_CC:-$CC} \"\$@\""
chmod +x bin/mpicc
put lib/pkgconfig/lone.pc "cc=$(command -v gcc) path=${PATH%%:*}"
printf '#include <stdio.h>\nint main(void) { puts("%s"); puts("vcc"); }' "$CC" | $CC -x c -O2 -o bin/info -
END
    scripted app 'uses: [mpi]' <<<'put share/seen "$(echo VENDOR WHO | mpicc -E -P -)"'
    stack app 'app: "1.0", lone: "1.0"'
    build app --site ours --cflags -DWHO=user
    unpack_debs "$(result app-cpu)" node
    same "$(cat node$TOP/app/*/share/seen)" "vendor user"
    grep -F ":-$VENDOR/vcc}" node$TOP/lone/1.0/bin/mpicc
    same "$(cat node$TOP/lone/1.0/lib/pkgconfig/lone.pc)" "cc=$VENDOR/vcc path=/usr/bin"
    same "$(node$TOP/lone/1.0/bin/info | tr -s /)" "$VENDOR/vcc" vcc
    run -1 grep -rl hpcpkg-build node
}

@test "a wrapper's name that cannot be replaced is refused" {
    scripted stuck <<'END'
mkdir bin
printf 'const char *name = "%s"; int main(void) {}' "$(command -v gcc)" | $CC -x c -o bin/info -
ln -s "$CC" bin/link
END
    run -3 build stuck --site ours
    says "bin/info names /hpcpkg-build/wrap" "bin/link is a link to /hpcpkg-build/wrap"
}

@test "a call of a Fortran compiler that is not there says so" {
    sed -i "s/vcxx-1}/vcxx-1, fc: none}/" specs/sites/ours.yaml
    scripted old <<<'gfortran --version'
    run -2 build old --site ours
    says "old calls a Fortran compiler, but the compiler vendor has none"
}

@test "with flags, libtool's shortcut and ccache still give the plain build's bytes" {
    need_program ccache
    scripted ground <<<'put include/ground.h "const char *ground_file(void);"'
    recipe ladder "$FIXTURES/ladder" <<'END'
uses: [ground]
build-needs: [autotools]
prepare: [[autoreconf, --install]]
build: {system: autotools, flags: [--disable-static]}
END
    stack ladder 'ground: "1.0", ladder: "1.0"'
    build ladder --cflags -O1
    grep -E '^libtool: compile: +/hpcpkg-build/wrap/cc/usr/bin/gcc .* -c count.c -fPIC -DPIC -o ' "$(result ladder-cpu)/logs/ladder.log"
    [ -n "$(find "$HPCPKG_CACHE/v1/ccache" -type f -name '*R')" ]
    build ladder --cflags -O1 --no-tuning --out plain
    unpack_debs "$(result ladder-cpu)" quick
    unpack_debs "$(result ladder-cpu plain)" slow
    diff -r --exclude=libtool quick slow
    grep -x 'CC="/usr/bin/gcc"' quick$TOP/ladder/1.0/share/ladder/libtool
}

# What each way to the root's GCC compiles with.
ways_script() {
    cat <<'END'
see() { echo VENDOR WHO | "$@" -w -E -P - >>$SOURCE/seen; }
for program in /usr/bin/{gcc,cc,g++} $(cd /usr/bin && ls *-linux-gnu-gcc *-linux-gnu-g++); do
    see $program
    see env -i PATH=/usr/bin $program
done
echo 'int main(void) { return 0; }' | /usr/bin/gcc -x c -flto -include stdarg.h -o /tmp/program -
/tmp/program
END
    printf '%s\n' "$@" 'install -Dt share $SOURCE/seen'
}

@test "a full path, a versioned name and a reset PATH lead to the chosen compiler too" {
    printf '#!/bin/sh\nexec /usr/bin/gcc -DVENDOR=vendor "$@"\n' | tee vendor/bin/vcc >vendor/bin/vcxx-1
    ways_script 'see gcc-12' 'see env PATH=/usr/bin c99' | scripted ways
    sed -i 's/^needs: .*/needs: [cc, cxx]/' specs/ways.yaml
    build ways --site ours --cflags -DWHO=c --cxxflags -DWHO=cxx
    unpack_debs "$(result ways-cpu)" node
    same "$(sort node$TOP/ways/1.0/share/seen | uniq -c | xargs)" "8 vendor c 4 vendor cxx"
    build ways --cflags -DWHO=c --cxxflags -DWHO=cxx
    unpack_debs "$(result ways-cpu)" node
    same "$(sort node$TOP/ways/1.0/share/seen | uniq -c | xargs)" "8 VENDOR c 4 VENDOR cxx"
}

@test "in a portable root, a full path gets the user's flags" {
    need_program micromamba
    ways_script | scripted ways
    sed -i 's/^needs: .*/needs: [cc, cxx]/' specs/ways.yaml
    build ways --root portable --cflags -DWHO=user --cxxflags -DWHO=user
    unpack_debs "$(result ways-cpu)" node
    same "$(sort -u node$TOP/ways/1.0/share/seen)" "VENDOR user"
}

@test "what prepare compiles gets the chosen compiler and flags" {
    scripted early 'prepare: [[sh, -c, "for cc in gcc $0; do echo VENDOR WHO | $cc -E -P -; done >seen", "{{cc}}"]]' \
        <<<'install -Dt share $SOURCE/seen'
    for who in first second; do
        build early --site ours --cflags -DWHO=$who
        unpack_debs "$(result early-cpu)" node
        same "$(cat node$TOP/early/1.0/share/seen)" "vendor $who"{,}
    done
}

@test "with this host as the root, a full path gets the user's flags" {
    [ -x /usr/bin/gcc ] || skip "this host has no /usr/bin/gcc"
    grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release || skip "this host is not Debian 12"
    scripted here <<<'put share/seen "$(echo WHO | /usr/bin/gcc -E -P -)"'
    build here --root host --cflags -DWHO=user
    unpack_debs "$(result here-cpu)" node
    same "$(cat node$TOP/here/1.0/share/seen)" user
}
