#!/usr/bin/env bats
# build --submit on a real Slurm with two nodes.
# shellcheck disable=SC2016 # the recipes' scripts expand their variables

load ../lib/matrix
load ../lib/slurm

setup_file() {
    would_run need_slurm || return 0
    start_slurm "$BATS_FILE_TMPDIR/slurm"
}

teardown_file() { stop_slurm "$BATS_FILE_TMPDIR/slurm"; }

setup() {
    need_slurm
    need_debian_archive
    isolate
    unset ACCOUNT GROUP container
    mkdir node-disk
    export TMPDIR=$PWD/node-disk
    SUBMIT=(--specs specs --stack cell --submit)
    await slurm_has_no_jobs
}

teardown() {
    stop_server
    [ -z "${SLURM_CONF-}" ] || scancel --partition=main
}

job_count() { squeue --noheader --states=all | wc -l; }

@test "one build goes through srun, after its downloads" {
    cell_recipe <<<true
    start_server
    cp sources/* www/
    run -0 build cell --submit -v --mirror "cell=$SERVER"
    says "run     srun --exclusive -N 1" "Built cell-cpu-2026.12"
    [[ $output == *"done    fetch"*"run     srun"* && $output != *"run     srun"*fetch* ]]
    [ "$(wc -l <requests)" = 1 ]
    run -0 --separate-stderr build cell --submit --json --release 2
    json '.builds[0].components[0].release == "2"'
}

@test "a job has the umask of whoever submitted it" {
    cell_recipe <<<true
    umask 077
    build cell --submit --out one
    build cell --submit --wait --distro debian12,rocky9 --root portable --out several
    same "$(find one several/{debian12,rocky9} -perm /077)" ""
    same "$(stat -c %a several/.jobs)" 700
}

@test "its failure and its refusal come back as the exit status" {
    cell_recipe <<<'echo "error: no luck"; false'
    run -2 build cell --submit
    says "no luck" "srun ended with status 2"
    cell_recipe 'expect: [absent]' <<<true
    run -3 build cell --submit
    run -2 build cell --submit --submit-args "-p absent"
    says "invalid partition"
}

@test "Ctrl-C ends srun's job" {
    cell_recipe <<<"$GATE"
    in_background log build --distro debian12 "${SUBMIT[@]}"
    await has_gates node-disk
    kill -INT "$PID"
    ends_with 130
    await slurm_has_no_jobs
}

@test "a 2 by 2 matrix: common steps once and first, on the nodes' disks; then nothing is missing" {
    cell_recipe <<<"$GATE"
    run -0 --separate-stderr build cell "${MATRIX[@]}" --submit --json
    json '[.jobs[] | .name | sub("-2026.12"; "")] == ["for 4 builds: cell source", "for 2 builds: cell",
        "for 2 builds: cell", "cell-cpu", "cell-rocm6", "cell-cpu", "cell-rocm6"]'
    await has_gates node-disk 2
    [ -z "$(gates "$HPCPKG_CACHE/v1/work")" ]
    [ "$(squeue --noheader --states=pending --format=%r | grep -c Dependency)" = 4 ]
    [ "$(SQUEUE_PARTITION=other states | grep -c ' queued$')" = 4 ]
    [ "$(states | grep -c ' queued$')" = 4 ]
    local jobs
    jobs=$(job_count)
    run -0 build cell "${MATRIX[@]}" --submit
    says "To follow them: hpcpkg status --wait"
    run -2 build cell "${MATRIX[@]}" --submit --release 2
    says "is being built by another command"
    release node-disk all_ended
    run -0 hpcpkg status --wait
    [ "$(grep -c '^done ' <<<"$output")" = 4 ]
    [ "$(cat out/.jobs/*.log | grep -cE 'start +cell$')" = 2 ]
    [ "$(mark debian12 rocm6)" = "$(mark twin rocm6)" ]
    rm -r out/twin
    run -0 build cell "${MATRIX[@]}" --submit --wait
    [ "$(mark debian12 cpu)" = "$(mark twin cpu)" ]
    [ "$(job_count)" = "$jobs" ]
}

@test "a failed cell does not stop the others, and --wait gives the worst status" {
    cell_recipe 'expect: [share/fine]' <<<'[ "$FLAVOUR" != cpu ] || put share/fine'
    run -3 build cell --gpu none,rocm --gpu-sdk sdk --submit --wait
    says "the audit refuses cell-rocm6-2026.12" "build only what is missing"
    same "$(states)" "debian12 cell-cpu-2026.12 done" "debian12 cell-rocm6-2026.12 failed"
}

# stop_and_resume STATE COMMAND...: the command gets the number of the job that is compiling.
stop_and_resume() {
    cell_recipe <<<"[ \$FLAVOUR = cpu ] || { $GATE; }"
    run -0 build cell --gpu none,rocm --gpu-sdk sdk --submit
    await has_gates node-disk
    "${@:2}" "$(hpcpkg status --json | jq -r '.jobs[] | select(.name | contains("rocm")) | .job')"
    run -2 hpcpkg status --wait
    says "$1"
    same "$(states)" "debian12 cell-cpu-2026.12 done" "debian12 cell-rocm6-2026.12 stopped"
    local jobs
    jobs=$(job_count)
    run -0 build cell --gpu none,rocm --gpu-sdk sdk --submit
    [ "$(job_count)" = $((jobs + 1)) ]
    release node-disk all_ended
    run -0 hpcpkg status --wait
    [ -z "$(find node-disk -path '*/hpcpkg-*/*')" ]
    run -1 grep "waiting for another" out/.jobs/*.log
}

@test "a cancelled job is resumed, alone" {
    stop_and_resume CANCELLED scancel
}

@test "a killed job leaves no lock" {
    stop_and_resume stopped scancel --full --signal=KILL
}

@test "a job that runs out of time leaves no lock" {
    run_out() { scontrol update "job=$1" EndTime=now+1; }
    stop_and_resume TIMEOUT run_out
}

@test "Ctrl-C of --wait cancels the jobs, as status --cancel does; a hangup leaves them" {
    cell_recipe <<<"$GATE"
    in_background log build "${MATRIX[@]}" "${SUBMIT[@]}" --wait
    await has_gates node-disk
    # The first job can start while the others are still being submitted.
    all_are_queued() { [ "$(states | grep -c ' queued$')" = 4 ]; }
    await all_are_queued
    kill -HUP "$PID"
    ends_with 129
    all_are_queued
    run -0 hpcpkg status --cancel
    slurm_has_no_jobs
    in_background log build "${MATRIX[@]}" "${SUBMIT[@]}" --wait
    await grep -q "running .*job" log
    kill -INT "$PID"
    ends_with 130
    await slurm_has_no_jobs
    [ "$(states | grep -c ' stopped$')" = 4 ]
}

@test "names and values stay data in the job scripts" {
    local text=$AWKWARD$'\n#SBATCH --partition=absent\nEND\n$(touch ran) %j \\'
    cell_recipe <<<true
    mkdir "$text"
    mv specs "$text"
    cd "$text"
    run -0 build cell --distro debian12,twin --submit --wait --module-env "TEXT=$text" --account "$AWKWARD"
    jq -e --arg text "$text" '."module-env".TEXT == $text' out/twin/*/*/report.json
    [ -z "$(find "$BATS_TEST_TMPDIR" -name ran)" ]
}

@test "--dry-run submits nothing, and what it prints can be pasted" {
    cell_recipe <<<true
    local jobs
    jobs=$(job_count)
    run -0 build cell "${MATRIX[@]}" --submit --dry-run -q
    [ "$(job_count)" = "$jobs" ]
    [ ! -e out ]
    run -0 bash -e -c "$output"
    await slurm_has_no_jobs
    [ "$(job_count)" = $((jobs + 7)) ]
    [ "$(mark debian12 rocm6)" = "$(mark twin rocm6)" ]
}

@test "a submission that Slurm rejects is an error with its words" {
    cell_recipe <<<true
    run -2 build cell --distro debian12,twin --submit --submit-args "-p absent"
    says "sbatch ended with status 1" "invalid partition"
    run -1 build cell --distro debian12,twin --submit --verify
    says "needs --wait"
}
