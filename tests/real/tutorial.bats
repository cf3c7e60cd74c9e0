#!/usr/bin/env bats
# The commands of docs/tutorial.md, as they stand there. The test's own nginx replaces step 2, and
# the two nodes are two network namespaces over one root, with a stand-in for ssh.

load ../lib/publish
load ../lib/nginx
load ../lib/real

teardown() {
    stop_nginx
    stop_agent
}

# step NUMBER: the code block of that section, with this test's folder, address and host names.
step() {
    awk -v heading="## $1. " '/^## / { under = index($0, heading) == 1 }
        /^```/ { inside = !inside; next } under && inside' "$PROJECT/docs/tutorial.md" |
        sed "s|/var/www/html|$PWD/www|; s|http://buildhost|$NGINX_URL|; s|node1,node2|left,right|" | grep ''
}

@test "the tutorial leads from a clone to MPI on two nodes" {
    can_publish
    need_nginx
    isolate
    unset HPCPKG_NO_VERIFY
    export HPCPKG_CACHE=$TEST_CACHE HPCPKG_NO_CCACHE=true GNUPGHOME=$PWD/gpg PREFIX=$PWD/usr
    mkdir -m 700 gpg
    mkdir -p www/hpc
    start_nginx "$PWD/www"
    start_agent
    # shellcheck disable=SC2016 # the steps' shell expands it
    local as_user='sudo() { "$@"; }; set -e'

    (cd "$PROJECT" && env -u MAKEFLAGS -u SANITIZE bash -c "$as_user; $(step 1)")
    PATH=$PREFIX/bin:$PATH
    step 3 >hpcpkg.yaml
    run -0 bash -c "$as_user; $(step 4)"
    says "Verify passed" out/debian12/x86_64/mpi-debian-rocm5-2026.12
    run -0 bash -c "$as_user; $(step 5)"
    says "$(step 6 | grep hpcpkg.sources)"

    new_apt_node node debian12
    printf '%s\n' 'APT::Get::Assume-Yes "true";' 'APT::Install-Recommends "false";' \
        'DPkg::Options:: "--force-unsafe-io";' 'Acquire::http::Proxy::127.0.0.1 "DIRECT";' >node/etc/apt/apt.conf.d/test
    on_node node --network env DEBIAN_FRONTEND=noninteractive no_proxy=127.0.0.1 bash -c "$as_user; $(step 6)"

    run --separate-stderr "$PROJECT/tests/real/programs/check_two_hosts.sh" "$PWD/node" \
        "export PRTE_MCA_plm_ssh_agent=/mnt/agent; $(step 7)"
    [ "$status" != 99 ] || skip "this machine cannot join two network namespaces"
    [ "$status" = 0 ]
    says " No Errors"
    [ "$(sed -n 's/^right received //p' <<<"$output")" -gt 4194304 ]
}
