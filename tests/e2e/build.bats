# Real builds of tiny recipes: build systems, the cache, failures, the sandbox, the result folder.
# CMake needs a root of its own, so roots.bats, which makes one anyway, builds with it.
# shellcheck disable=SC2016 # for make, awk and the shells in the sandbox

load ../lib/recipes

setup_file() { need_debian_archive; }

setup() { isolate; }

# The steps of a result that were not taken from the cache, besides the audit and the packing.
steps_run() {
    jq -r '.steps[] | select(.cached | not) | .name' "$(result "$1")/report.json" |
        grep -vE '^(audit|fetch|pack |resolve|root)' | sort
}

packed() {
    jq -r '.steps[] | select(.cached | not) | .name' "$(result "$1")/report.json" |
        sed -n 's/^pack //p' | sort
}

# installed STACK-FLAVOUR FILE: the contents of a file under /opt/hpc.
installed() {
    unpack_debs "$(result "$1")" unpacked
    cat "unpacked/opt/hpc/$2"
}

is_gone() { ! pgrep -f "$1"; }

@test "the recipe of the documentation builds, and the summary says how to use it" {
    hello_recipe
    run -0 build hello
    says "apt install" "module load hello-cpu/1.0" out/debian12/x86_64/hello-cpu-2026.12
    run -0 cat "$(result hello-cpu)/logs/hello.log"
    says "./configure --prefix=/opt/hpc/cpu/hello/1.0 --libdir=/opt/hpc/cpu/hello/1.0/lib" \
        "--sysconfdir=/etc/hpc/cpu/hello --disable-static" "make install DESTDIR="
    never_says --with-rocm
}

@test "the result folder holds packages, module files, logs, a report, a lock and an SBOM" {
    pair_recipes
    build pair --json >printed.json
    cd "$(result pair-cpu)"
    same "$(ls -A)" contents.json externals hierarchy lock.yaml logs modulefiles packages report.json sbom.spdx.json
    same "$(ls logs)" build-root.log greeter-word.log greeter.log hello.log
    same "$(find modulefiles -type f | sort)" modulefiles/.version \
        modulefiles/{greeter-cpu/2.0,hello-cpu/1.0,hpc/cpu}{,.lua}
    same "$(jq -S '.builds[0]' "$OLDPWD/printed.json")" "$(jq -S . report.json)"
    same "$(jq -r '.distro, .flavour, .root.kind, .components[].name' report.json)" \
        debian12 cpu native hello greeter
    jq -e '.steps[] | select(.name == "greeter/word") | .cached == false and (.seconds | type) == "number"' report.json
    local sums
    sums=$(cd packages && sha256sum -- * | sort)
    same "$(jq -r '.packages[] | "\(.sha256)  \(.file)"' report.json | sort)" "$sums"
    same "$(jq -r '.packages[] | select(.packageFileName) |
        "\(.checksums[0].checksumValue)  \(.packageFileName)"' sbom.spdx.json | sort)" "$sums"
    jq -e '([.relationships[] | .spdxElementId, .relatedSpdxElement] | unique) ==
        ([.SPDXID, .packages[].SPDXID] | sort)' sbom.spdx.json
    run -0 cat lock.yaml
    says "$(sha256sum <"$OLDPWD/sources/hello-1.0.tar.gz" | cut -c -64)" libc6-dev
}

@test "only what follows a change is built or packed again" {
    pair_recipes
    build pair
    same "$(steps_run pair-cpu)" greeter "greeter source" greeter/word hello "hello source"

    run -0 build pair --verbose
    never_says "make " configure dpkg-shlibdeps
    same "$(steps_run pair-cpu)$(packed pair-cpu)" ""

    mkdir specs/templates
    { cat "$PROJECT/templates/module.lua" && echo "-- ours"; } >specs/templates/module.lua
    # Without the earlier result, the releases stay.
    rm -r out
    build pair
    same "$(steps_run pair-cpu)" ""
    same "$(packed pair-cpu)" hpc-flavour-cpu hpc-greeter-cpu-2.0 hpc-hello-cpu-1.0
    installed pair-cpu modulefiles/hello-cpu/1.0.lua | grep -x -- "-- ours"

    build pair --release greeter=2
    same "$(steps_run pair-cpu)" ""
    same "$(packed pair-cpu)" hpc-greeter-cpu-2.0{,-dev} hpc-stack-pair-cpu-2026.12{,-runtime}

    # What is published under a name must not change, so greeter's packages stay as they are.
    build pair --release hello=2
    same "$(packed pair-cpu | grep -v stack)" hpc-hello-cpu-1.0{,-dev,-doc}

    stack pair 'hello: "1.0", greeter: {version: "2.0", flags: [CC=cc]}'
    build pair
    same "$(steps_run pair-cpu)" greeter

    stack pair 'hello: {version: "1.0", flags: [--with-greeting=hi]}, greeter: "2.0"'
    build pair
    same "$(steps_run pair-cpu)" greeter hello
}

@test "conditions, the stack and the site add flags, in that order" {
    hello_recipe '  "version<2 and native": {flags: ["--old={{version}}"]}
  gcc>=99: {flags: [--future]}
  not rocm: {flags: [--without-rocm]}
unchecked-flags: [--without-rocm]'
    stack hello 'hello: {version: "1.0", flags: [--of-stack]}'
    echo '{name: ours, components: {hello: {flags: ["--of-site=two words"]}}}' >site.yaml
    build hello --site ./site.yaml
    run -0 cat "$(result hello-cpu)/logs/hello.log"
    says "--disable-static --old=1.0 --without-rocm --of-stack '--of-site=two words'"
}

@test "patches apply before prepare runs, and a changed patch rebuilds" {
    scripted tool 'patches: [terms.patch]
prepare: [[sh, -c, "cat added >made; echo {{version}} >>made"]]' <<'END'
cp "$SOURCE/made" .
END
    printf '%s\n' '--- /dev/null' '+++ b/added' '@@ -0,0 +1 @@' +first >specs/terms.patch
    build tool
    same "$(installed tool-cpu cpu/tool/1.0/made)" first 1.0
    same "$(jq -r '.packages[].sourceInfo // empty' "$(result tool-cpu)/sbom.spdx.json")" "Patched with terms.patch."
    sed -i s/first/second/ specs/terms.patch
    build tool
    same "$(installed tool-cpu cpu/tool/1.0/made)" second 1.0
    printf '%s\n' '--- a/LICENSE' '+++ b/LICENSE' '@@ -1 +1 @@' -never +there >specs/terms.patch
    run -2 build tool
    says "tool source failed in patch terms.patch" FAILED
}

@test "a failure shows the telling lines, keeps the earlier result, and can be entered" {
    pair_recipes
    build pair
    cp -a out earlier
    cp -r "$FIXTURES/greeter" broken
    echo 'int wrong = missing_name;' >>broken/main.c
    sed -i 's/^\t$(CC).*/\t$(CC) $(CPPFLAGS) -c $< || { seq 500; false; }/' broken/Makefile
    run -2 build pair --source greeter=broken
    says "greeter failed in make" "error: 'missing_name' undeclared" "hpcpkg shell"
    never_says "| 250"
    grep -x 250 "$(sed -n 's/^ *Log: //p' <<<"$output")"
    diff -r earlier out

    run -0 hpcpkg shell -- sh -c 'tail -n 1 main.c; hello; echo "$CPPFLAGS"'
    says missing_name "hello, world" -I/opt/hpc/cpu/hello/1.0/include
    run -7 hpcpkg shell -- sh -c 'exit 7'
}

@test "after a failure the next build goes on from the last finished step" {
    pair_recipes
    stack pair 'hello: "1.0", greeter: {version: "2.0", flags: [CC=false]}'
    run -2 build pair
    [ ! -e out ]
    stack pair 'hello: "1.0", greeter: "2.0"'
    build pair
    same "$(steps_run pair-cpu)" greeter
    run -1 hpcpkg shell -- true
    says "no failed step"
}

@test "SIGINT leaves no process and no draft, and the next build goes on" {
    local name=waiter-$$ work pid ended=0
    hello_recipe
    scripted slow 'uses: [hello]' <<END
put file
echo waiting
exec -a $name bash -c 'trap "" INT TERM; until [ -e \$SOURCE/go ]; do sleep 0.1; done'
END
    stack slow 'hello: "1.0", slow: "1.0"'
    work=$HPCPKG_CACHE/v1/work/debian12_slow_none_default_any_slow
    # A shell's background jobs would ignore the signal.
    env --default-signal=INT "$PROGRAM" build --distro debian12 --specs specs --stack slow \
        2>messages 3>&- &
    pid=$!
    await pgrep -f "^$name "
    kill -INT "$pid"
    wait "$pid" || ended=$?
    [ "$ended" = 130 ]
    grep interrupted messages
    await is_gone "^$name "
    same "$(find "$HPCPKG_CACHE" -name '*.draft' -o -name '.scratch*' -o -path '*/work/*')" ""
    [ ! -e out ]

    build slow 3>&- &
    pid=$!
    await grep -sx waiting "$work/log"
    touch "$work/source/go"
    wait "$pid"
    same "$(steps_run slow-cpu)" slow
}

@test "-j bounds the jobs of all steps together" {
    local name
    for name in one two three; do
        scripted "$name" <<<"put $name; $FOUR_JOBS"
    done
    stack all 'one: "1.0", two: "1.0", three: "1.0"'
    build all -j 2 3>&- &
    local pid=$!
    pass_jobs 12 2
    wait "$pid"
}

@test "one step alone gets every job" {
    scripted wide <<<"put file; $FOUR_JOBS"
    build wide -j 3 3>&- &
    local pid=$!
    pass_jobs 4 3
    wait "$pid"
}

@test "a build sees no network, and nothing of the caller's" {
    scripted spy <<END
env >environment
umask >mask
sed -n 's/^ *\(.*\):.*/\1/p' /proc/net/dev >interfaces
for path in /usr/bin/new /new; do touch \$path 2>/dev/null && echo \$path; done >reached || true
ls -d $PWD $PROJECT >>reached 2>/dev/null || true
END
    (
        umask 077
        PMIX_VERSION=leak SLURM_NTASKS=leak MPICC=leak CFLAGS=leak LDFLAGS=leak MAKEFLAGS=leak \
            CC=leak LANGUAGE=leak PATH=$PATH:/leak build spy
    )
    run -0 installed spy-cpu cpu/spy/1.0/environment
    says CC=/usr/bin/gcc
    never_says leak
    same "$(cd unpacked/opt/hpc/cpu/spy/1.0 && cat mask interfaces reached)" 0022 lo
}

@test "a terminal shows running steps in place, and a pipe gets plain lines" {
    need_program script
    scripted slow <<<"put file; $FOUR_JOBS"
    TERM=xterm script -qec "'$PROJECT/hpcpkg' build --distro debian12 --specs specs --stack slow -j 1" \
        /dev/null >terminal 3>&- &
    local pid=$!
    await grep -qE 'running slow +[0-9].* install' terminal
    pass_jobs 4 1
    wait "$pid"
    grep -qF $'\e[J' terminal
    scripted slow <<<'put file'
    TERM=xterm run -0 build slow
    never_says $'\e' $'\r' running
    grep -E '^\[ *[0-9]+:[0-9]{2}\] done +slow +[0-9]' <<<"$output"
}

# same_from_two_cold_builds [OPTION...]
same_from_two_cold_builds() {
    pair_recipes
    build pair "$@" --out first -j 1
    rm -r "$HPCPKG_CACHE"/v1/{sources,steps,packages}
    mv "$HPCPKG_CACHE" moved
    next_second
    (umask 077 && TZ=Asia/Tokyo build pair "$@" --out second --cache moved -j 4)
    diff -r "$(result pair-cpu first)/packages" "$(result pair-cpu second)/packages"
    cmp "$(result pair-cpu first)/sbom.spdx.json" "$(result pair-cpu second)/sbom.spdx.json"
    cmp "$(result pair-cpu first)/contents.json" "$(result pair-cpu second)/contents.json"
}

@test "two cold builds give the same debs" {
    same_from_two_cold_builds
}

@test "two cold builds give the same RPMs" {
    need_program micromamba
    same_from_two_cold_builds "${ROCKY[@]}"
}

@test "two builds at once share one cache" {
    pair_recipes
    build pair --out first 3>&- &
    local pid=$!
    build pair --out second
    wait "$pid"
    diff -r "$(result pair-cpu first)/packages" "$(result pair-cpu second)/packages"
}

@test "a part that is not in the source, or a missing licence file, is named" {
    scripted tool 'parts: {inner: {source: "vendor/inner-*", build: {system: make}}}' <<<'put file'
    run -1 build tool
    says "'vendor/inner-*' matches 0"
    scripted tool 'license-files: [TERMS]' <<<'put file'
    run -1 build tool
    says "no licence file TERMS"
}

@test "a part may be an archive, and builds on the parts before it" {
    mkdir -p trees/tool
    cp -r "$FIXTURES/greeter" trees/tool/late
    tar -czf trees/tool/hello-1.0.tar.gz -C "$FIXTURES" hello
    scripted tool 'parts:
  hello: {source: hello-*.tar.gz, build: {system: autotools}, remove: [bin/hello]}
  word: {source: late/third-party/word, build: {system: make}}
  late: {source: late, after: [hello, word], build: {system: make}}' <<<'greeter >said'
    build tool
    same "$(installed tool-cpu cpu/tool/1.0/said)" "hello, cluster"
    same "$(ls unpacked/opt/hpc/cpu/tool/1.0/bundled/bin)" greeter
    same "$(ls unpacked/opt/hpc/cpu/tool/1.0/share/licenses)" hello late tool word
}

@test "read-only folders are finished, and an installed link never leads out of the stage" {
    mkdir -p outside/hpc/cpu/tool
    touch outside/hpc/cpu/tool/ours
    scripted tool <<<'program bin/tool; put bin/tool.la "# Generated by libtool"; chmod 555 bin/tool bin .'
    build tool
    scripted tool <<END
put file
ln -s $PWD/outside share
ln -s $PWD/outside "\$DESTDIR/etc"
END
    run -3 build tool
    same "$(find outside -type f)" outside/hpc/cpu/tool/ours
}

@test "config-links lead from the prefix to the site's files, and replace nothing installed" {
    scripted tool 'config-links: [etc/tool/tool.conf]' <<<'put share/defaults.conf text'
    build tool
    unpack_debs "$(result tool-cpu)" unpacked
    same "$(readlink unpacked/opt/hpc/cpu/tool/1.0/etc/tool/tool.conf)" /etc/hpc/cpu/tool/tool.conf
    [ ! -e unpacked/etc/hpc ]
    sed -i 's|etc/tool/tool.conf|share/defaults.conf|' specs/tool.yaml
    run -0 build tool
    says "tool installs its own share/defaults.conf, so it does not read /etc/hpc/cpu/tool/defaults.conf"
    unpack_debs "$(result tool-cpu)" again
    same "$(cat again/opt/hpc/cpu/tool/1.0/share/defaults.conf)" text
}

@test "a run path outranks LD_LIBRARY_PATH, whatever the linker was told" {
    scripted tool <<<'library lib/libtool.so.1; program bin/tool lib/libtool.so.1 $LDFLAGS -Wl,--enable-new-dtags'
    build tool
    unpack_debs "$(result tool-cpu)" unpacked
    run -0 readelf --dynamic unpacked/opt/hpc/cpu/tool/1.0/bin/tool
    says "(RPATH)" "[/opt/hpc/cpu/tool/1.0/lib]"
    never_says "(RUNPATH)"
}

@test "a password in a flag reaches no record of the build" {
    scripted tool 'flags: ["FROM=https://name:secret@example.org/x"]' <<<'put file "${FROM##*/}"'
    build tool
    run -1 grep -r secret "$(result tool-cpu)"
    grep -q "FROM=https://example.org/x" "$(result tool-cpu)/report.json"
}

@test "a source folder that changes after it was hashed is not cached under that hash" {
    scripted tool <<<'put file one'
    # The build waits here, between planning and copying, for as long as the lock is held.
    python3 - "$HPCPKG_CACHE/v1/locks/debian12_tool_none_default_any_tool-source" <<'END' 3>&- &
import fcntl, os, sys, time
with open(sys.argv[1], "w") as lock:
    fcntl.lockf(lock, fcntl.LOCK_EX)
    open("held", "w").close()
    for _ in range(1200):
        if os.path.exists("messages") and "tool-source" in open("messages").read():
            break
        time.sleep(0.1)
    with open("trees/tool/script", "w") as script:
        script.write("put file two")
END
    await test -e held
    local status=0
    hpcpkg build --specs specs --stack tool --distro debian12 --source tool=trees/tool 2>messages ||
        status=$?
    [ "$status" = 2 ]
    grep -q "trees/tool has changed since this build started" messages
    [ -z "$(ls "$HPCPKG_CACHE/v1/sources")" ]
}

@test "each rebuild of a component in place gives the stack package a new release" {
    pair_recipes
    build pair --release hello=2
    ls "$(result pair-cpu)"/packages/hpc-stack-pair-cpu-2026.12_2026.12-2.*
    build pair --release hello=2 --release greeter=2
    ls "$(result pair-cpu)"/packages/hpc-stack-pair-cpu-2026.12_2026.12-3.*
}
