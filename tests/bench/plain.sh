#!/bin/bash
# plain.sh NAME...: the build that hpcpkg replaces: configure, make and install, one after the other,
# no packages. It runs in a build root, with the sources in /mnt and ROCm in /srv.
set -eu

configure_ucx() {
    mv debian.upstream debian
    ./autogen.sh
    contrib/configure-release --prefix=/opt/ucx --enable-cma --enable-mt --with-mlx5-dv --with-rc \
        --with-ud --with-dc --with-dm --with-ib-hw-tm --with-verbs=/usr --with-rdmacm=/usr \
        --with-rocm=/srv --without-knem --without-cuda --without-java "$@"
    expected=/opt/ucx/lib/ucx/libuct_rocm.so
}

configure_openmpi() {
    ./configure --prefix=/opt/mpi --with-ucx=/opt/ucx --with-rocm=/srv --enable-builtin-atomics \
        --enable-wrapper-rpath --enable-mca-no-build=btl-uct "$@"
    expected=/opt/mpi/lib/openmpi/mca_accelerator_rocm.so
}

configure_openmpi4() {
    ./configure --prefix=/opt/mpi4 --with-ucx=/opt/ucx --enable-builtin-atomics \
        --enable-wrapper-rpath --enable-mca-no-build=btl-uct "$@"
    expected=/opt/mpi4/lib/openmpi/mca_pml_ucx.so
}

# With the stack's flags for a shorter build, and its datatype engine.
configure_mpich() {
    ./configure --prefix=/opt/mpich --with-device=ch4:ucx --with-ucx=/opt/ucx --enable-fast=O1 \
        --disable-ch4-netmod-inline --with-datatype-engine=dataloop --without-hip "$@"
    expected=/opt/mpich/lib/libmpifort.so
}

for name; do
    mkdir "/var/tmp/$name"
    cd "/var/tmp/$name"
    tar -xf "/mnt/$name" --strip-components=1
    "configure_$name" LDFLAGS=-Wl,--allow-shlib-undefined
    make -j"$(nproc)"
    make install
    ls "$expected"
done
