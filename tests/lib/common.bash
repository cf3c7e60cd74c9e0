# What every .bats file loads. Each test works in a folder and a cache of its own.
# shellcheck disable=SC2154 # bats sets output and status

bats_require_minimum_version 1.5.0

PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Downloads and roots outlive a run, outside the checkout.
: "${TEST_CACHE:=${XDG_CACHE_HOME:-$HOME/.cache}/hpcpkg-tests}"
# Third parties' metadata, which is not part of the project.
: "${DISTRO_DATA:=$PROJECT/../shared/distro-data}"
# What cannot work under the sanitizers (strace, LD_PRELOAD, memory) names $PROJECT/hpcpkg instead.
PROGRAM=$PROJECT/hpcpkg${SANITIZE:+-sanitized}
export PROJECT PROGRAM TEST_CACHE DISTRO_DATA

hpcpkg() { "$PROGRAM" "$@"; }

# Starts in an empty folder, with no settings but a cache that shares only downloads and roots.
isolate() {
    local folder=${1:-$BATS_TEST_TMPDIR} kind
    unset "${!HPCPKG_@}" SOURCE_DATE_EPOCH
    export XDG_CONFIG_HOME=$folder/config HPCPKG_CACHE=$folder/cache
    # Most tests of publish are not about verify, which takes seconds.
    export HPCPKG_NO_VERIFY=true
    mkdir -p {"$HPCPKG_CACHE","$TEST_CACHE"}/v1/locks
    for kind in conda downloads roots sdks solutions; do
        mkdir -p "$TEST_CACHE/v1/$kind"
        ln -sfn "$TEST_CACHE/v1/$kind" "$HPCPKG_CACHE/v1/$kind"
    done
    cd "$folder" || return
}

# Where the host's apt has Debian's archive. It is asked once in a run, since it takes a second.
debian_archive() {
    local answer=$BATS_RUN_TMPDIR/debian-archive draft
    if [ ! -e "$answer" ]; then
        draft=$(mktemp "$answer.XXXXXX")
        # shellcheck disable=SC2016 # apt expands it
        apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null >"$draft" || true
        mv "$draft" "$answer"
    fi
    head -n 1 "$answer"
}

need_debian_archive() {
    [ -n "$(debian_archive)" ] || skip "this host's apt has no Debian archive"
}

need_program() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# would_run FUNCTION...: for setup_file, which cannot skip. None of them would.
would_run() {
    local need
    for need; do
        # shellcheck disable=SC2317 # the function calls it
        (skip() { exit 1; } && "$need") || return
    done
}

need_distro_data() {
    [ -e "$DISTRO_DATA/$1" ] || skip "there is no $1 in DISTRO_DATA"
}

# await COMMAND...: until it succeeds, for two minutes at most.
await() {
    local try
    for ((try = 0; try < 1200; try++)); do
        "$@" && return
        sleep 0.1
    done
    return 1
}

# Files and signatures record whole seconds. After this, a new one has a later time on any machine.
next_second() { sleep 1; }

# says TEXT...: the last `run` printed each.
says() {
    local text
    for text; do
        [[ $output == *"$text"* ]] || { echo "missing from the output: $text" >&2 && return 1; }
    done
}

never_says() {
    local text
    for text; do
        [[ $output != *"$text"* ]] || { echo "unwanted in the output: $text" >&2 && return 1; }
    done
}

# shared_node DISTRO [PACKAGE...]: the folder of a clean system, for tests that do not change it.
shared_node() { "$PROJECT/.build/tests/tools/node" make "$TEST_CACHE" "$1" apt "${@:2}"; }

# new_node FOLDER DISTRO [PACKAGE...]: a clean system with apt and those packages.
new_node() {
    local root
    root=$(shared_node "${@:2}")
    cp -a "$root" "$1"
    # There is no second user for apt to become.
    echo 'APT::Sandbox::User "root";' >"$1/etc/apt/apt.conf.d/one-user"
}

# on_node FOLDER [--network] [--mount FROM TO]... COMMAND...
on_node() { "$PROJECT/.build/tests/tools/node" enter "$@"; }

# conda_tools NAME SPEC...: the folder in which those packages of conda-forge's are installed.
conda_tools() {
    local home=$TEST_CACHE/tools
    mkdir -p "$home"
    (
        flock 9
        [ ! -e "$home/$1.done" ] || exit 0
        micromamba create --quiet --yes --root-prefix "$home" --prefix "$home/$1" --override-channels \
            --channel conda-forge "${@:2}" >&2 && touch "$home/$1.done"
    ) 9>"$home/lock" || return
    echo "$home/$1"
}

# is_valid_spdx FILE: by SPDX's own validator, from conda-forge.
is_valid_spdx() {
    need_program micromamba
    "$(conda_tools spdx spdx-tools python=3.12)/bin/pyspdxtools" --infile "$1" --version SPDX-2.3
}
