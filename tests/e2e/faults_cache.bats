#!/usr/bin/env bats
# Cache entries that are damaged, that only look so, or that another release wrote.
# faults.bats has the root.

load ../lib/faults

steps_run() {
    jq -r '.steps[] | select(.cached | not) | .name' out/*/*/*/report.json | grep -vE '^(audit|fetch)'
}

listing() { find "$V1"/{sources,steps,packages} -mindepth 2 -printf '%p %s %T@ %i\n' | sort; }

# overwrite FILE: one byte, as a disk would; the size and the time stay.
overwrite() {
    touch -r "$1" stamp
    printf '\1' | dd of="$1" bs=1 seek=2 conv=notrunc status=none
    touch -r stamp "$1"
}

# is_mended STEP TEXT [OPTION...]: one note says so, and only that step runs.
is_mended() {
    run -0 "${BUILD[@]}" "${@:3}"
    says "$2"
    [ "$(grep -c 'is damaged' <<<"$output")" = 1 ]
    same "$(steps_run)" "$1"
    same "$(leftovers)" ""
}

# each_damage FILE STEP [OPTION...]
each_damage() {
    local name=${1##*/}
    cp "$1" sound
    truncate -s 3 "$1"
    is_mended "$2" "$name is cut short" "${@:3}"
    printf '\1' | dd of="$1" conv=notrunc status=none
    is_mended "$2" "$name has changed" "${@:3}"
    rm "$1"
    is_mended "$2" "$name is missing" "${@:3}"
    touch "$1.extra"
    is_mended "$2" "$name.extra was added" "${@:3}"
    cmp sound "$1"
    [ ! -e "$1.extra" ]
}

@test "a damaged source" {
    copy_reference
    rm "$V1"/sources/*/tree/script
    run -0 "${BUILD[@]}"
    never_says damaged
    rm -r "$V1/packages"
    run -0 "${BUILD[@]}"
    says "script is missing"
    has_same_packages
    # One that leaves no other trace is found before a step is built from it.
    overwrite "$V1"/sources/*/tree/script
    rm -r "$V1/steps"
    is_mended $'tool source\ntool' "script has changed"
}

@test "a damaged step, also in a link, a mode, or a byte that leaves no other trace" {
    copy_reference
    local share=("$V1"/steps/*/tree/opt/hpc/cpu/tool/1.0/share)
    each_damage "${share[0]}/numbers" tool
    ln -sfn numbers "${share[0]}/link"
    is_mended tool "link has changed"
    chmod +x "${share[0]}/greeting"
    is_mended tool "greeting has another type or mode"
    overwrite "${share[0]}/numbers"
    rm -r "$V1/packages"
    run -0 "${BUILD[@]}"
    says "numbers has changed"
    has_same_packages
}

@test "a damaged package" {
    copy_reference
    local package=("$V1"/packages/*/hpc-tool-cpu-1.0_*.deb)
    each_damage "${package[0]}" "pack hpc-tool-cpu-1.0"
    overwrite "${package[0]}"
    is_mended "pack hpc-tool-cpu-1.0" "has changed"
    has_same_packages
}

@test "a damaged view of an SDK" {
    mock_rocm rocm
    # shellcheck disable=SC2016 # for the script
    scripted tool 'when: {rocm: {expect: [lib/rocm.so]}}' <<<'library lib/rocm.so $LDFLAGS -L/hpcpkg-build/sdk/rocm/lib -lamdhip64'
    local gpu=(--gpu rocm --gpu-sdk rocm)
    rm "$V1/sdks"
    "${BUILD[@]}" "${gpu[@]}"
    rm "$V1"/sdks/*/view/include/hip
    is_mended "rocm SDK" "view/include/hip is missing" "${gpu[@]}"
    readlink "$V1"/sdks/*/view/include/hip
}

@test "an entry whose manifest is damaged, whose files were purged, or which is no folder" {
    copy_reference
    local entry
    entry=$V1/steps/$(key_of steps)
    sed -i '$d' "$entry/manifest"
    is_mended tool "manifest has changed"
    : >"$entry/manifest"
    is_mended tool "manifest has changed"
    find "$entry" -type f -delete
    is_mended tool "its records are missing"
    rm -r "$entry"
    touch "$entry"
    is_mended tool "its records are missing"
    has_same_packages
}

@test "a damaged download is fetched again, and offline it is named" {
    "${BUILD[@]}"
    local download=("$V1"/downloads/*)
    overwrite "${download[0]}"
    run -2 "${BUILD[@]}" --offline --mirror tool=http://127.0.0.1:1
    says "is damaged" "the cache lacks"
    rm -r "$V1/sources"
    is_mended "tool source" "its checksum is wrong"
    cmp "${download[0]}" "$REFERENCE"/sources/*
}

@test "a damaged solution is solved again, though it is still a list of packages" {
    isolate_fully
    new_distro
    local solve=(hpcpkg build --specs specs --stack tool --distro toy --allow-unsigned debian --dry-run)
    local edit
    "${solve[@]}"
    cp "$V1"/solutions/* sound
    # shellcheck disable=SC2016 # for sed
    for edit in '/name: "\?patch/,$d' s/7.7/7.8/ 1d d; do
        sed -i "$edit" "$V1"/solutions/*
        run -0 "${solve[@]}"
        says "is damaged"
        cmp sound "$V1"/solutions/*
    done
}

@test "a dry run tells of damage, and fixes nothing" {
    copy_reference
    rm "$V1"/steps/*/log
    local before
    before=$(listing)
    run -0 --separate-stderr "${BUILD[@]}" --dry-run --json
    json '.builds[0].steps[] | select(.name == "tool") | .reason == "damaged in the cache"'
    same "$(listing)" "$before"
    [ ! -e out ]
}

@test "no alarm for a copy, new times, hard links or odd names" {
    need_program rsync
    awkward_recipe
    local copy
    build awkward
    for copy in "cp -a" "cp -al" "cp -R" "rsync -a"; do
        rm -rf copy
        $copy cache/ copy
        run -0 build awkward --cache copy
        never_says damaged
        same "$(steps_run)" ""
    done
}

@test "a damaged entry that another build holds is kept for it, and clean takes it afterwards" {
    gated_recipe
    start "${BUILD[@]}"
    await_gate
    local inode
    inode=$(stat -c %i "$V1"/sources/*/tree)
    touch "$V1/sources/$(ls "$V1/sources")/tree/extra"
    run -0 "${BUILD[@]}" --only "tool source"
    says "tree/extra was added"
    hpcpkg clean
    same "$(stat -c %i "$V1"/sources/*.damaged-*/*/tree)" "$inode"
    open_gate
    finish 0
    hpcpkg clean
    same "$(leftovers)" ""
}

@test "a newer cache is neither read nor cleaned, and a newer entry is refused" {
    copy_reference
    local manifest body
    manifest=$V1/steps/$(key_of steps)/manifest
    body=$(sed '1d; s/^format 1$/format 2/' "$manifest")
    printf '# seal %s\n%s\n' "$(printf '+%s\n\0' "$body" | sha256sum | cut -c -64)" "$body" >"$manifest"
    run -1 "${BUILD[@]}"
    says "${manifest%/*} was written by a newer hpcpkg" "another --cache"
    grep -qx 'format 2' "$manifest"

    mkdir -p cache/v10/{locks,steps/entry}
    run -0 hpcpkg clean --all
    says "v10 was written by a newer hpcpkg"
    [ -d cache/v10/steps/entry ]
}

@test "a newer report or verdict is refused by verify and by publish, and a rebuild keeps the verdict" {
    copy_reference
    cp -a "$REFERENCE/out" .
    local folder file
    folder=$(result tool-cpu)
    jq -e '.format == 1' "$folder/report.json"
    mkdir "$folder/verify"
    for file in verify/verify.json report.json; do
        echo '{"format": 2}' >"$folder/$file"
        run -1 hpcpkg verify "$folder" --specs specs
        says "$file was written by a newer hpcpkg"
        run -1 hpcpkg publish "$folder" --repo repo --unsigned
        says "$file was written by a newer hpcpkg"
    done
    "${BUILD[@]}"
    jq -e '.format == 2' "$folder/verify/verify.json"
}
