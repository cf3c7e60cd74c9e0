#!/usr/bin/env bats
# hpcpkg verify --submit on a tiny build: a real Slurm, and the stand-in for LSF.
# shellcheck disable=SC2016 # the node's shell expands these

load ../lib/recipes
load ../lib/cli
load ../lib/clock
load ../lib/lsf
load ../lib/slurm

setup_file() {
    would_run need_debian_archive need_slurm || return 0
    isolate "$BATS_FILE_TMPDIR"
    scripted tool <<<'program bin/tool'
    build tool 2>build.log
    start_slurm slurm
}

teardown_file() { stop_slurm "$BATS_FILE_TMPDIR/slurm"; }

setup() {
    need_debian_archive
    need_slurm
    cd "$BATS_TEST_TMPDIR" || return
    unset ACCOUNT GROUP
    cp -a "$BATS_FILE_TMPDIR"/{specs,out} .
    mkdir -p specs/{checks,sites}
    RESULT=$(result tool-cpu)
    job 'echo "rank $PMIX_RANK of $SLURM_NTASKS"'
}

teardown() {
    stop_clocked
    stop_lsf lsf
    [ -z "${SLURM_CONF-}" ] || { scancel --partition=main && await slurm_has_no_jobs; }
}

# job SCRIPT [YAML]: the check `job` runs it on two ranks.
job() {
    echo "$1" >specs/checks/rank.sh
    cat >specs/checks/tool.yaml <<END
launcher: [env, LAUNCHED=by the stack, sh, -c, 'echo "[\$0 \$1]"; shift; exec "\$@"']
rank-env: {SETTING: "a 'b' \$c"}
checks:
  here: {commands: [[tool]]}
  job: {ranks: 2, commands: [[cp, "{{sources}}/rank.sh", .], [sh, rank.sh]]}
${2-}
END
}

verify() { hpcpkg verify "$RESULT" --specs specs --verify-root build "$@"; }

outcome() {
    jq -r --arg name "$1" '.checks[] | select(.name == $name) | "\(.status): \(.reason // "")"' \
        "$RESULT/verify/verify.json"
}

job_log() { cat "$RESULT/verify/round-1/tool-job.log"; }

has_job() { [ -n "$(squeue --noheader --states="$1")" ]; }

@test "each rank runs the result's own packages on its node, with only the listed variables" {
    job 'tool >/dev/null && ! touch "$(command -v tool)" 2>/dev/null && test -d "$PMIX_SERVER_TMPDIR" &&
        test "$HOME" = "$PWD" &&
        echo "rank $PMIX_RANK on $SLURMD_NODENAME: $(command -v tool) $(id -u) $SETTING [$LEAK$SLURM_CONF]" &&
        readlink /proc/self/ns/net'
    LEAK=1 run -0 verify --submit --submit-args "-N 2"
    same "$(outcome tool/job)" "passed: "
    run -0 job_log
    says "rank "{"0 on n1","1 on n2"}": /opt/hpc/cpu/tool/1.0/bin/tool $(id -u) a 'b' \$c []" "$(readlink /proc/self/ns/net)"
    [ -z "$(ls -A "$HPCPKG_CACHE/v1/work")" ]
}

@test "without --submit there is no job, and no such check" {
    run -0 verify
    same "$(outcome tool/here)" "passed: "
    [ -z "$(outcome tool/job)" ]
}

@test "one rank that fails is a failed check" {
    job '[ "$PMIX_RANK" = 0 ] || { echo "error: rank 1 is unwell" >&2; exit 4; }'
    run -3 verify --submit
    [[ $(outcome tool/job) == "failed: srun ended with status 4"*"rank 1 is unwell"* ]]
    run -3 verify
    says "Verify it again with --submit."
}

@test "a job that the scheduler refuses is an error, and no verdict on the packages" {
    run -2 verify --submit --submit-args "-p absent"
    says "srun did not start the job of tool/job" "nvalid partition" --submit-args
    [ ! -e "$RESULT/verify" ]
}

@test "the time limit cancels the job" {
    job "sleep 9999.$$"
    start_on_our_clock verify "$RESULT" --specs specs --verify-root build --submit --timeout 3600
    await pgrep -f "^sleep 9999.$$"
    skip_an_hour limited
    await slurm_has_no_jobs
    clocked_ends_with 3
    same "$(outcome tool/job)" "failed: srun hung, and was ended after 3600 s"
    run -1 pgrep -f "^sleep 9999.$$"
}

@test "waiting in the queue does not count against the time limit" {
    start_on_our_clock verify "$RESULT" --specs specs --verify-root build --submit --submit-args --hold --timeout 3000
    await has_job PENDING
    skip_an_hour any
    scontrol release "$(squeue --noheader --format=%i)"
    clocked_ends_with 0
    same "$(outcome tool/job)" "passed: "
}

@test "an interrupt cancels the job, whether it waits or runs" {
    job "sleep 9999.$$"
    local state id status
    for state in PENDING RUNNING; do
        "$PROGRAM" verify "$RESULT" --specs specs --verify-root build --submit \
            --submit-args "$([ $state = RUNNING ] || echo --hold)" >verify.txt 2>&1 3>&- &
        await has_job $state
        id=$(squeue --noheader --format=%i)
        [ $state = PENDING ] || await pgrep -f "^sleep 9999.$$"
        kill -TERM $!
        wait $! || status=$?
        [ "$status" = 143 ]
        # The launcher itself has given the job up; Slurm would notice a dead one only much later.
        run -0 squeue --noheader --states=PENDING,RUNNING --jobs="$id"
        [ -z "$output" ]
        await slurm_has_no_jobs
    done
    [ ! -e "$RESULT/verify" ]
}

@test "in an allocation the ranks are a step of it, or are skipped if they do not fit" {
    job 'echo "in job $SLURM_JOB_ID"'
    local command=("$PROGRAM" verify "$RESULT" --specs specs --verify-root build --submit)
    run -0 srun -n 1 -c 2 sh -c 'echo "$SLURM_JOB_ID" >id; unset SLURM_CPUS_PER_TASK; exec "$@"' - "${command[@]}"
    same "$(outcome tool/job)" "passed: "
    [ "$(job_log | grep -cx "in job $(cat id)")" = 2 ]
    run -0 srun -n 1 "${command[@]}"
    [[ $(outcome tool/job) == "skipped: srun cannot start it in this allocation"* ]]
}

@test "in a container, or without a scheduler, the check is skipped with the reason" {
    APPTAINER_CONTAINER=image run -0 verify --submit
    says "skipped: this is a container (APPTAINER_CONTAINER is set)"
    APPTAINER_CONTAINER=image run -0 verify --always-submit
    same "$(outcome tool/job)" "passed: "
    echo "{name: desk, summary: A desk, launcher: {scheduler: none}}" >specs/sites/desk.yaml
    run -0 verify --submit --site desk
    same "$(outcome tool/job)" "skipped: the site desk has no scheduler"
}

@test "the detected site's launcher is used, and its account is asked for before anything runs" {
    PLATFORM=pizdaint run -1 verify --submit
    says "the site is pizdaint" "no account is given" --account
    never_says "start "
}

@test "--dry-run prints each job's commands and runs nothing" {
    local account='a b; $(touch x)'
    run -0 --separate-stderr verify --submit --dry-run --account "$account" --json
    jq -e --arg word "--account=$account" '.jobs[0] | .check == "tool/job" and .runs == "sh rank.sh" and
        .argv[:4] == ["srun", "--mpi=pmix", "-n", "2"] and .argv[6] == $word' <<<"$output"
    run -0 verify --submit --dry-run
    says "# tool/job: sh rank.sh" "srun --mpi=pmix -n 2 " "verify --in-job"
    [ ! -e "$RESULT/verify" ]
    run -1 verify --dry-run
    says "Add --submit"
}

@test "under LSF one job runs the stack's launcher, whatever characters the names hold" {
    lsf_stand_in lsf
    job 'echo "$LAUNCHED [$LSB_JOBID]"'
    local odd="$PWD/a b;\$(touch made)'\"%j" account='-x $(touch made)'
    cp -a "$HPCPKG_CACHE" "$odd"
    run -0 verify --submit --site lsf --cache "$odd" --account "$account"
    run -0 job_log
    says "[-n 2]" "by the stack []"
    jq -se --arg account "$account" 'length == 1 and (.[0] | .[0] == "bsub" and .[index("-P") + 1] == $account)' lsf/calls
    run -0 verify --submit --site slurm --cache "$odd" --account "$account"
    same "$(outcome tool/job)" "passed: "
    [ ! -e made ]
}

@test "build --submit --verify runs the ranks too" {
    run -0 build tool --submit --verify --verify-root build
    run -0 job_log
    says "rank "{0,1}" of 2"
}

@test "bad checks and a job that the node cannot see are named" {
    job true '  odd: {ranks: 2, quiet: true, commands: [[tool]]}'
    run -1 verify --submit
    says "both 'ranks' and 'quiet'"
    job true '  odd: {ranks: 0, commands: [[tool]]}'
    run -1 verify --submit
    says "a number of ranks"
    run -1 hpcpkg verify --in-job absent
    says "sees no job in absent"
}
