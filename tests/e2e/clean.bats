# hpcpkg clean, and the default -j. No cache here has a link to the one that the tests share.
# shellcheck disable=SC2016,SC2154 # for the shells in the sandbox; bats sets stderr

load ../lib/recipes
load ../lib/cli

# A root and its solution, to be copied.
setup_file() {
    would_run need_debian_archive || return 0
    isolate "$BATS_FILE_TMPDIR"
    hello_recipe
    build hello -q
    local root
    root=cache/v1/roots/$(jq -r .root.key "$(result hello-cpu)/report.json")
    mkdir -p seed/roots
    cp -al "$root" seed/roots 2>/dev/null || cp -a --remove-destination "$root" seed/roots
    cp -r cache/v1/solutions/. seed/solutions
}

setup() {
    isolate_fully
    # So that the cache holds the same on every host.
    export HPCPKG_NO_CCACHE=true
    V1=$HPCPKG_CACHE/v1
    mkdir -p "$V1/locks"
}

teardown() {
    [ -z "${PID-}" ] || { kill "$PID" && wait "$PID"; } || true
    rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

seed() {
    need_debian_archive
    cp -al "$BATS_FILE_TMPDIR/seed/roots" "$V1"
    cp -r "$BATS_FILE_TMPDIR/seed/solutions" "$V1"
}

# start ARGUMENT...: hpcpkg in the background, until `finish`.
start() {
    "$PROGRAM" "$@" >messages 2>&1 3>&- &
    PID=$!
}

finish() {
    local pid=$PID
    PID=
    wait "$pid"
}

clean_until_stopped() {
    (
        until [ -e stop ]; do hpcpkg clean --all >>cleaned || exit; done
    ) 3>&- &
    PID=$!
}

# slow_recipes [CACHE]: the stack `slow`: hello, then a step that waits for `go` in its sources.
slow_recipes() {
    hello_recipe
    scripted slow 'uses: [hello]' <<'END'
echo waiting
until [ -e $SOURCE/go ]; do sleep 0.1; done
program bin/slow
hello >said
END
    stack slow 'hello: "1.0", slow: "1.0"'
    WORK=${1:-$HPCPKG_CACHE}/v1/work/debian12_slow_none_default_any_slow
}

start_slow() {
    start build --distro debian12 --specs specs --stack slow "$@"
    await grep -sx waiting "$WORK/log"
}

# put PATH DAYS_UNUSED [MEGABYTES]: a file in the cache, whose entry was last used then.
put() {
    mkdir -p "$(dirname "$V1/$1")"
    head -c "${3:-0}000001" /dev/urandom >"$V1/$1"
    # In hours, since a calendar day has 23 or 25 of them when the clocks change.
    touch -d "$(($2 * 24)) hours ago" "$V1/$1" "$V1/$(cut -d / -f -2 <<<"$1")" "$V1/${1%%/*}"
}

entries() { (cd "$V1" && find . -mindepth 2 -maxdepth 2 ! -name '*.holds' | cut -c 3- | sort); }

all_was_cached() {
    same "$(jq -r '.steps[] | select(.cached | not) | .name' "$(result "$1")/report.json")" audit
}

@test "without an option only leftovers go, and the rest is shown by kind" {
    local key=0123456789abcdef0123456789abcdef
    put "steps/$key/file" 900 2
    put "metadata/$key.solv" 900
    put "metadata/$key.solv.sha256" 900
    put history/ubuntu22.04_mpi.ucxlib 900
    local kept
    kept=$(entries)
    put "steps/$key.draft/file" 0
    put "downloads/$key.part" 0
    put "solutions/$key.Ab12Cd" 0
    put work/.scratch-abc123/file 0
    put roots/.removed-by-one-that-died.1/file 0
    put .removed-by-one-that-died.2/file 0
    put "publish/$key/work-0/file" 0
    put "locks/steps-$key" 0
    mkdir cache/.scratch-{OLD123,NEW123} cache/mine
    touch -d '2 days ago' cache/.scratch-OLD123 cache/mine
    run -0 hpcpkg clean
    says Freed "now holds 2.0 MB" "--older-than 30d"
    grep -E '^ +steps +1 +2.0 MB +- +1 ' <<<"$output"
    same "$(entries)" "$kept"
    same "$(ls -A cache)" .scratch-NEW123 mine v1
    run -0 hpcpkg clean
    says "Nothing to remove"
}

@test "--older-than takes hours, days and weeks, and covers every kind" {
    local kind
    for kind in ccache images inventories own-roots packages roots sdks sources steps unheard-of; do
        put "$kind/old/file" 20
    done
    for kind in configured downloads history keys solutions; do put "$kind/old" 20; done
    put metadata/old.solv 20
    put metadata/old.solv.sha256 0
    put conda/pkgs/file 20
    put conda/newer/file 5
    put steps/new/file 5
    put steps/newest/file 1
    mkdir -p cache/v0/{locks,steps/old}
    touch -d '20 days ago' cache/v0/steps/old
    run -0 hpcpkg clean --older-than 3w --json
    json '.removed == []'
    run -0 hpcpkg clean --older-than 2w -v
    says "removed v1/ccache/old" "removed v0/steps/old"
    same "$(entries)" conda/newer conda/pkgs steps/new steps/newest
    hpcpkg clean --older-than 4.5d
    same "$(entries)" steps/newest
    hpcpkg clean --older-than 25h
    same "$(entries)" steps/newest
    hpcpkg clean --older-than 23h
    same "$(entries)" ""
}

@test "--max-size removes the least recently used, and solutions last" {
    put solutions/oldest 9
    put steps/b/file 4 1
    put downloads/a 3 1
    put roots/c/file 2 1
    hpcpkg clean --max-size 3MiB
    same "$(entries)" downloads/a roots/c solutions/oldest steps/b
    run -0 hpcpkg clean --max-size 3M --json
    json '.removed == ["v1/steps/b"] and .size < 3e6 and .freed > 1e6'
    HPCPKG_MAX_SIZE=500k hpcpkg clean
    same "$(entries)" solutions/oldest
    hpcpkg clean --max-size 0G
    same "$(entries)" ""
}

@test "what goes by age counts towards the size" {
    put solutions/old 9 2
    put steps/new/file 1 1
    hpcpkg clean --older-than 5d --max-size 2M
    same "$(entries)" steps/new
}

@test "hard links count once, and free nothing until the last one goes" {
    put steps/a/file 3 2
    put steps/c/file 1 1
    mkdir -p "$V1/sdks/b"
    ln "$V1/steps/a/file" "$V1/sdks/b/one"
    ln "$V1/steps/a/file" "$V1/sdks/b/two"
    touch -d '2 days ago' "$V1/sdks/b"
    run -0 hpcpkg clean --json
    json '.size > 3e6 and .size < 3.2e6 and .size == ([.kinds[].size] | add)'
    run -0 hpcpkg clean --max-size 2M --json
    json '.removed == ["v1/steps/a", "v1/sdks/b"] and .kinds.steps.freed < 1e5 and .freed > 2e6'
}

@test "--dry-run changes nothing, and tells what the real run does" {
    put steps/a/file 3 1
    put steps/b/file 1 1
    put work/failed/log 0
    local before told
    before=$(find cache -printf '%p %T@\n')
    run -0 hpcpkg clean --max-size 1.5M --dry-run
    says "Would free 1.0 MB"
    told=$(hpcpkg clean --max-size 1.5M --dry-run --json | jq 'del(.["dry-run"])')
    same "$(find cache -printf '%p %T@\n')" "$before"
    same "$(hpcpkg clean --max-size 1.5M --json | jq 'del(.["dry-run"])')" "$told"
    same "$(entries)" steps/b
}

@test "no link is followed" {
    mkdir -p outside/{locks,steps/entry}
    head -c 1000000 /dev/urandom >outside/file
    chmod 555 outside/steps
    put steps/a/file 1
    local link before
    for link in v1/downloads v1/conda v1/steps/link v1/steps/a/link v2; do
        ln -s "$PWD/outside" "cache/$link"
    done
    before=$(find outside -printf '%p %m %T@\n')
    run -0 hpcpkg clean --all --json
    json '.freed < 1e5 and (.links | length) == 3'
    same "$(find outside -printf '%p %m %T@\n')" "$before"
    same "$(entries)" ""
    run -0 hpcpkg clean
    says "v1/downloads is a link"
    chmod 755 outside/steps
}

@test "bad values are refused before anything is removed" {
    put work/failed/log 0
    local value
    for value in 30 30m -1d d 1e3d '1d 2h' 1,5d; do
        run -1 hpcpkg clean "--older-than=$value"
        says "--older-than: '$value' is not valid" "such as 12h"
    done
    for value in 20 20X -1G G 50%; do
        run -1 hpcpkg clean "--max-size=$value"
        says "--max-size: '$value' is not valid" "such as 500M"
    done
    run -1 hpcpkg clean --all --max-size 1G
    one_error
    echo 'max-size: big' >hpcpkg.yaml
    run -1 --separate-stderr hpcpkg clean --json
    json '.error | contains("hpcpkg.yaml:1")'
    same "$(entries)" work/failed
}

@test "a flag outranks a config file, and a limit too large to count is none" {
    put steps/a/file 1
    echo 'all: true' >hpcpkg.yaml
    hpcpkg clean --max-size 99999999999999999999T --older-than 99999999999999999999w
    same "$(entries)" steps/a
    echo 'older-than: 9w' >hpcpkg.yaml
    hpcpkg clean --all
    same "$(entries)" ""
}

@test "a folder that is no cache is left alone, and a site may name the cache" {
    mkdir -p project/v1/work/mine
    run -1 hpcpkg clean --all --cache project
    says "not part of hpcpkg's cache"
    [ -d project/v1/work/mine ]
    touch file
    run -1 hpcpkg clean --cache file
    says "not a folder"
    run -0 hpcpkg clean --all --cache absent
    says "holds nothing"
    [ ! -e absent ]
    put steps/a/file 1
    printf 'name: ours\nsummary: Ours\nsettings: {cache: cache}\n' >ours.yaml
    XDG_CACHE_HOME=$PWD/absent HPCPKG_CACHE='' hpcpkg clean --all --site ./ours.yaml
    same "$(entries)" ""
}

@test "what cannot be removed stays whole, and does not stop the rest" {
    put roots/a/file 2
    put steps/b/file 1
    run -2 bwrap --dev-bind / / --ro-bind "$V1/roots" "$V1/roots" "$PROJECT/hpcpkg" clean --all
    says "cannot remove $V1/roots/a" "Check its permissions"
    same "$(entries)" roots/a
    [ -e "$V1/roots/a/file" ]
}

@test "two cleans at once remove thousands of entries with few descriptors" {
    mkdir -p "$V1"/steps/{1..2000}
    ulimit -n 32
    start clean --all
    hpcpkg clean --all
    finish
    same "$(entries)" ""
}

@test "a build that finds all cached counts as a use of each entry" {
    seed
    pair_recipes
    build pair --release 2 --out earlier
    build pair
    touch -d '40 days ago' "$V1"/*/*
    build pair
    run -0 hpcpkg clean --older-than 30d --json
    json '.kinds.packages.removed > 0 and all(.removed[]; test("^v1/(packages|solutions)/"))'
    build pair --offline
    all_was_cached pair-cpu
}

@test "a read-only cache can still be planned from and looked at" {
    seed
    hello_recipe
    local read_only=(bwrap --dev-bind / / --ro-bind "$V1" "$V1" "$PROJECT/hpcpkg")
    run -0 "${read_only[@]}" build --distro debian12 --specs specs --stack hello --dry-run
    says hello
    run -0 "${read_only[@]}" clean --all --dry-run --json
    json '.kinds.roots.removed == 1'
}

@test "--all beside a running build takes all but what that uses" {
    seed
    slow_recipes
    put steps/unrelated/file 0
    put work/.scratch-abc123/file 0
    start_slow
    run -0 hpcpkg clean --all --json
    json '.kinds | del(.history) | map_values(select(.entries > 0) | [.entries, .["in-use"]]) == {downloads: [2, 2],
        roots: [1, 1], solutions: [1, 1], sources: [2, 2], steps: [2, 2], work: [1, 1]}'
    run -0 hpcpkg clean --max-size 1k
    says "A running hpcpkg uses the rest"
    touch "$WORK/source/go"
    finish
    build slow
    all_was_cached slow-cpu
    run -0 hpcpkg clean --all
    says "now holds nothing"
    same "$(entries)" ""
}

@test "a cache whose folders another one links to keeps what that one's build uses" {
    seed
    slow_recipes other
    mkdir -p other/v1
    ln -s "$V1/roots" "$V1/solutions" other/v1
    start_slow --cache other
    run -0 hpcpkg clean --all --json
    json '.kinds.roots["in-use"] == 1'
    touch "$WORK/source/go"
    finish
}

@test "an offline build keeps all that it could not fetch again" {
    seed
    slow_recipes
    put downloads/later 9
    put conda/pkgs/later 9
    start_slow --offline
    run -0 hpcpkg clean --all --json
    json '.removed == []'
    touch "$WORK/source/go"
    finish
    run -0 hpcpkg clean --older-than 8d --json
    json '.removed | sort == ["v1/conda", "v1/downloads/later"]'
}

@test "a build that waits behind another of its command keeps its downloads" {
    seed
    slow_recipes
    new_distro
    sign_distro
    local package
    package=downloads/$(printf %064d 1)
    put "$package" 9
    put downloads/unrelated 9
    start_slow --distro debian12,toy
    hpcpkg clean --all
    [ ! -e "$V1/downloads/unrelated" ]
    [ -e "$V1/$package" ]
}

@test "solving succeeds while clean --all runs again and again" {
    new_distro
    sign_distro
    hello_recipe
    clean_until_stopped
    for _ in {1..8}; do
        hpcpkg deps --distro toy --specs specs --stack hello --resolve --refresh
    done
    touch stop
    finish
    grep -q Freed cleaned
}

@test "builds succeed while clean --all runs again and again" {
    seed
    pair_recipes
    # Only a root and a solution would need the network to be made again.
    mkdir kept
    mv "$V1"/{roots,solutions} kept
    ln -s "$PWD"/kept/* "$V1"
    clean_until_stopped
    local release
    for release in 1 2 3; do build pair --release "$release"; done
    touch stop
    finish
    grep -q Freed cleaned
}

@test "what a killed build leaves goes, and what it finished stays" {
    seed
    slow_recipes
    start_slow
    kill -KILL "$PID"
    finish || true
    run -0 hpcpkg clean --json
    json '(.removed | length == 2 and any(endswith(".draft")) and any(endswith("_slow"))) and
        .kinds.steps.entries == 1 and all(.kinds[]; .["in-use"] == 0)'
}

@test "a failed step stays for as long as a shell is in it" {
    seed
    scripted tool <<<false
    run -2 build tool
    local source=$V1/work/debian12_tool_none_default_any_tool/source
    start shell -- bash -c 'touch entered; until [ -e go ]; do sleep 0.1; done; gcc --version'
    await test -e "$source/entered"
    run -0 hpcpkg clean --all --json
    json '.kinds | .roots["in-use"] == 1 and .work["in-use"] == 1 and .downloads.removed == 1'
    touch "$source/go"
    finish
    hpcpkg clean
    run -1 hpcpkg shell -- true
    says "no failed step"
}

@test "without -j, a scheduler's allocation bounds the jobs, and one note says so" {
    [ "$(nproc)" -gt 1 ] || skip "there is only one CPU"
    seed
    scripted tool <<<"put file; $FOUR_JOBS"
    SLURM_CPUS_ON_NODE=1 start build --distro debian12 --specs specs --stack tool
    pass_jobs 4 1
    finish
    [ "$(grep -c -- "-j defaults to 1 .*SLURM_CPUS_ON_NODE" messages)" = 1 ]
    SLURM_CPUS_ON_NODE=1 run -0 build tool -j 2
    never_says "-j defaults"
}
