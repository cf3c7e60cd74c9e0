#!/usr/bin/env bats
# Publishes that are killed, that meet, or that run out of room; and clients all the while.

load ../lib/served
load ../lib/clients

teardown() {
    touch "$BATS_TEST_TMPDIR/stop"
    [ -z "${LOOPS-}" ] || wait "${LOOPS[@]}" || true
    rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

# killed_at CALL N ARGUMENT...: hpcpkg, with SIGKILL before its Nth such system call.
killed_at() {
    strace -qq -o /dev/null -e "inject=/^$1:signal=KILL:when=$2" "$PROJECT/hpcpkg" "${@:3}"
}

# is_sound FOLDER: as a client sees it, with each signature and each checksum down to the packages.
is_sound() { python3 "$PROJECT/tests/lib/walk_repo.py" "$1"; }

@test "killed before any flush or removal, a publish leaves a sound repository, and the next completes it" {
    local call point results
    publish first:rocky9 --key site "${HERE[@]}"
    publish first:debian12
    cp -a "$REPO" before
    next_second
    results=("$(built second rocky9)" "$(built second debian12)" --repo "$REPO" --keep 1 --grace 0 --quiet)
    # Each file is flushed before it is renamed, and its folder after.
    for call in fsync:2 rmdir:3; do
        for ((point = 1; ; point += ${call#*:})); do
            rm -rf "$REPO" && cp -a before "$REPO"
            run killed_at "${call%:*}" $point publish "${results[@]}"
            [ "$status" != 0 ] || break
            [ "$status" = 137 ]
            is_sound "$REPO"
            hpcpkg publish "${results[@]}" >/dev/null
            is_sound "$REPO" | grep -cF 2026.12-2. | grep -qx 4
            repo check
            has_no_strays "$REPO"
        done
        echo "# killed at $((point / ${call#*:})) points of ${call%:*}" >&3
        [ $point -gt 20 ]
    done
}

@test "what a killed publish left is removed by the next change, whichever that is" {
    publish first:rocky9 --key site
    run -137 killed_at fsync 9 publish "$(built later rocky9)" --repo "$REPO"
    ls "$REPO"/rocky9/*/Packages/*-2.0-*
    publish second:rocky9
    run ! ls "$REPO"/rocky9/*/Packages/*-2.0-*
    has_no_strays "$REPO"
}

@test "a first publish that is killed is completed too" {
    local point
    for point in 1 4 20 30 33 36 40; do
        rm -rf "$REPO"
        run killed_at fsync $point publish "$(built first rocky9)" --repo "$REPO" --key site
        # Clearing away must not get in the way.
        run repo remove --grace 0
        publish first:rocky9 --key site
        repo check
    done
}

@test "a killed removal is completed by running it again; so is a killed repair" {
    publish first:rocky9 --key site
    publish second:rocky9
    run -137 killed_at fsync 22 repo remove duo-cpu-2026.12@2 --repo "$REPO"
    is_sound "$REPO" | grep -F 2026.12-2.
    run -1 repo remove duo-cpu-2026.12@2
    run -0 is_sound "$REPO"
    never_says 2026.12-2.
    rm "$REPO"/rocky9/*/Packages/hpc-top*
    run -137 killed_at fsync 5 publish "$(built first rocky9)" --repo "$REPO"
    publish first:rocky9
    is_sound "$REPO"
}

@test "publishers that start together wait for each other, and nothing is lost" {
    local name pids=() names=(first:debian12 second:rocky9 blue later)
    # The test holds the repository's lock until all four wait for it.
    mkdir -p "$REPO/.hpcpkg"
    python3 - "$REPO/.hpcpkg/lock" <<'END' 3>&- &
import fcntl, os, sys, time
with open(sys.argv[1], "w") as lock:
    fcntl.lockf(lock, fcntl.LOCK_EX)
    open("held", "w").close()
    while os.path.exists("held"):
        time.sleep(0.1)
END
    await test -e held
    for name in "${names[@]}"; do
        publish "$name" --key site >"$name.log" 2>&1 3>&- &
        pids+=($!)
    done
    for name in "${names[@]}"; do
        await grep -q "waiting for another hpcpkg, which holds .*/.hpcpkg/lock" "$name.log"
    done
    rm held
    for name in "${pids[@]}"; do
        wait "$name"
    done
    [ "$(ids | wc -l)" = 8 ]
    repo check
    is_sound "$REPO"
}

@test "a full disk is named and loses nothing, wherever it strikes" {
    publish first:rocky9 --key site
    publish first:debian12
    mkdir disk
    # shellcheck disable=SC2016 # for the inner shell
    run -0 unshare --map-root-user --mount bash -ec '
        mount -t tmpfs -o size=64M none disk
        cp -a "$1" disk/repo
        used=$(df --output=used disk | tail -n 1)
        for ((room = 0; ; room += 48)); do
            mount -o "remount,size=$((used + room))k" disk
            status=0
            "$PROJECT/hpcpkg" publish "${@:2}" --repo disk/repo >log 2>&1 || status=$?
            python3 "$PROJECT/tests/lib/walk_repo.py" disk/repo >/dev/null
            [ $status != 0 ] || break
            [ $status = 2 ] && grep -qiE "No space left|room in|disk is full" log || { cat log; exit 1; }
            echo full
            used=$(df --output=used disk | tail -n 1)
        done
        "$PROJECT/hpcpkg" repo check disk/repo' - "$REPO" "$(built second rocky9)" "$(built second debian12)"
    [ "$(grep -c '^full' <<<"$output")" -gt 5 ]
    says "is sound"
}

@test "the manual's rsync order keeps a copy sound between its two steps" {
    need_program rsync
    local commands
    mapfile -t commands < <(sed -n "s|^\(rsync .*\) /srv/hpc/ web:/var/www/hpc/\$|\1 $REPO/ copy/|p" \
        "$PROJECT/docs/publishing.md")
    [ ${#commands[@]} = 2 ]
    publish first --key site "${HERE[@]}"
    eval "${commands[0]}; ${commands[1]}"
    publish second --keep 1 --grace 0
    eval "${commands[0]}"
    run -0 is_sound copy
    never_says 2026.12-2.
    eval "${commands[1]}"
    run -0 is_sound copy
    never_says 2026.12-1.
    hpcpkg repo check copy
}

@test "a file that is replaced gets a later second, however soon: rsync and web servers go by that" {
    local file
    publish first --key site "${HERE[@]}"
    # No publish is quick enough to pass this by luck.
    touch -d '+1 hour' "$REPO"/{hpcpkg.*,index.html,*/*/mirrorlist}
    cp -a "$REPO" before
    publish second
    for file in hpcpkg.ledger index.html {rocky9,sles15}/x86_64/{mirrorlist,repodata/repomd.xml} \
        debian12/dists/hpc/InRelease; do
        run -1 cmp "$REPO/$file" "before/$file"
        [ "$(stat -Lc %Y "$REPO/$file")" -gt "$(stat -Lc %Y "before/$file")" ]
    done
}

# loop NAME: the client updates and downloads the newest stack, until there is a file `stop`.
loop() {
    local round
    for ((round = 0; round < 2000; round++)); do
        [ ! -e stop ] || return 0
        if download >"$1.now" 2>&1; then
            echo >>"$1.good"
        else
            tr '\n' ' ' <"$1.now" >>"$1.bad" && echo >>"$1.bad"
        fi
    done
}

download() {
    refresh || return
    case $CLIENT in
    apt) node apt install --download-only "$STACK" && node apt clean ;;
    dnf) node dnf install --downloadonly "$STACK" && node dnf clean packages ;;
    zypper) node zypper install --download-only "$STACK" && node zypper clean ;;
    esac
}

# start_loop NAME MANAGER [FUNCTION]
start_loop() {
    new_client "$2" "$1"
    set_up_client
    "${3:-true}"
    touch "$1".{good,bad}
    loop "$1" 3>&- &
    LOOPS+=($!)
}

has_rounds() { [ "$(wc -l <"$1.good")" -ge "$2" ]; }

@test "clients that loop through 50 publishes, a fifth of them killed, never fail through us" {
    local release name results
    duo_recipes looping
    for release in {1..50}; do
        duo "out/$release" --release "base=$release"
    done
    hpcpkg publish out/1/*/*/* --repo "$REPO" --key site "${HERE[@]}"
    LOOPS=()
    start_loop apt apt
    start_loop dnf dnf
    start_loop dnf-list dnf use_mirror_list
    start_loop zypper-list zypper use_mirror_list
    for release in {2..50}; do
        results=(publish "out/$release"/*/*/* --repo "$REPO" --keep 3 --quiet)
        if ((release % 5)); then
            hpcpkg "${results[@]}" >/dev/null
        else
            # From among the first packages to among the switches.
            run -137 killed_at fsync $((release * 2 + 4)) "${results[@]}"
        fi
        # However slow a client is, it has a good round for every ten publishes.
        for name in apt dnf dnf-list zypper-list; do
            await has_rounds $name $((release / 10))
        done
    done
    hpcpkg "${results[@]}"
    touch stop
    wait "${LOOPS[@]}"
    for name in apt dnf dnf-list zypper-list; do
        echo "# $name: $(wc -l <$name.good) rounds, $(wc -l <$name.bad) failed" >&3
    done
    run -1 grep . {apt,dnf-list,zypper-list}.bad
    # The format's own race: repomd.xml and its signature are two requests.
    run -1 grep -v "repomd.xml GPG signature verification error" dnf.bad
    repo check
    has_no_strays "$REPO"
}
