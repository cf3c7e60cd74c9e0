# A Slurm of the test's own, on loopback, for any user: nodes n1 and n2, which claim 4 CPUs each.

need_slurm() {
    local program
    for program in munged slurmctld slurmd sbatch scancel scontrol sinfo squeue srun; do
        PATH=$PATH:/usr/sbin command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# slurm_settings FOLDER SOCKETS: with BINDS_TASKS, the nodes have this host's CPUs and bind tasks.
slurm_settings() {
    local controller first second cpus=CPUs=4
    if [ -n "${BINDS_TASKS-}" ]; then
        cpus="Sockets=1 CoresPerSocket=$(nproc --all) ThreadsPerCore=1"
        echo TaskPlugin=task/affinity
    fi
    read -r controller first second < <(python3 -c 'import socket
probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
print(*(probe.getsockname()[1] for probe in probes))')
    cat <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$2/munge
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=$1/state
SlurmdSpoolDir=$2/%n
TmpFS=$2/tmp-%n
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/%n.pid
SlurmctldLogFile=$1/slurmctld.log
SlurmdLogFile=$1/%n.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
KillWait=2
ReturnToService=2
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$first $cpus
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$second $cpus
PartitionName=main Nodes=ALL Default=YES
END
}

# slurm_daemon FOLDER NAME COMMAND...: in the background, with its output in FOLDER/NAME.out.
slurm_daemon() {
    (cd "$1" && PATH=$PATH:/usr/sbin exec setsid "${@:3}") </dev/null >"$1/$2.out" 2>&1 3>&- 4>&- &
    disown $!
}

# slurm_within SECONDS COMMAND...: until it succeeds. The limit is for a hang, not for speed.
slurm_within() {
    local end=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < end)) || return 1
        sleep 0.05
    done
}

slurm_is_idle() {
    [ "$(sinfo --noheader --format='%D %T' 2>/dev/null)" = "2 idle" ]
}

slurm_has_no_jobs() {
    local jobs
    jobs=$(squeue --noheader 2>/dev/null) && [ -z "$jobs" ]
}

# slurm_processes FOLDER: the daemons. A slurmstepd leaves its parent, but keeps its node's log open.
slurm_processes() {
    local fd name
    find /proc/[0-9]*/fd -lname '*.log' -o -lname '*.out' 2>/dev/null | while read -r fd; do
        for name in munged.out slurmctld.out n1.log n2.log n1.out n2.out; do
            [[ $fd -ef $1/$name ]] || continue
            grep -sqxE 'munged|slurm(ctld|d|stepd|scriptd)' "${fd%/fd/*}/comm" || continue
            cut -d / -f 3 <<<"$fd"
        done
    done | sort -u
}

slurm_is_gone() {
    [ -z "$(slurm_processes "$1")" ]
}

# start_slurm FOLDER [named]: for setup_file. Exports SLURM_CONF; the logs are in FOLDER. With
# `named`, each node's host name is its own, as on a cluster: PMIx finds a rank's neighbours by it.
start_slurm() {
    local home sockets node host=()
    mkdir -p "$1/state"
    home=$(realpath "$1")
    # A socket's path has room for 107 bytes, which FOLDER may use up.
    sockets=$(mktemp -d /tmp/slurm.XXXXXX)
    ln -sfn "$sockets" "$home/sockets"
    mkdir "$sockets"/{,tmp-}n{1,2}
    # The tests may themselves be a job of another cluster.
    unset "${!SLURM_@}" "${!SBATCH_@}" "${!SRUN_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SINFO_@}"
    export SLURM_CONF=$home/slurm.conf
    slurm_settings "$home" "$sockets" >"$SLURM_CONF"
    printf '127.0.0.1 %s\n' localhost n1 n2 "$HOSTNAME" >"$home/hosts"
    (umask 077 && head -c 128 /dev/urandom >"$home/munge.key")

    slurm_daemon "$home" munged munged --foreground --force --socket="$sockets/munge" \
        --key-file="$home/munge.key" --pid-file="$home/munged.pid" --seed-file="$home/munge.seed"
    if slurm_within 120 test -S "$sockets/munge"; then
        slurm_daemon "$home" slurmctld slurmctld -D -c
        # Whoever comes before the controller listens tries again only a second later.
        slurm_within 120 grep -sq 'Running as primary' "$home/slurmctld.log" || true
        for node in n1 n2; do
            [ -z "${2-}" ] ||
                host=(bwrap --dev-bind / / --ro-bind "$home/hosts" /etc/hosts --unshare-uts --hostname "$node")
            slurm_daemon "$home" "$node" "${host[@]}" slurmd -D -N "$node"
        done
        slurm_within 120 slurm_is_idle && return
    fi
    tail -n 20 "$home"/*.out >&2
    stop_slurm "$home"
    return 1
}

# stop_slurm FOLDER: cancels the jobs and ends the daemons. Does nothing if none were started.
stop_slurm() {
    local signal
    [ -L "$1/sockets" ] || return 0
    local -x SLURM_CONF=$1/slurm.conf
    timeout 5 scancel --partition=main 2>/dev/null || true
    slurm_within 15 slurm_has_no_jobs || true
    for signal in TERM KILL; do
        slurm_processes "$1" | xargs -r kill -s "$signal" 2>/dev/null || true
        ! slurm_within 3 slurm_is_gone "$1" || break
    done
    rm -rf "$(readlink "$1/sockets")" "$1/sockets"
    slurm_within 120 slurm_is_gone "$1"
}
