#!/bin/bash
# The build that hpcpkg replaces: configure, make and install, one after the other, no packages.
# It runs in a build root, with the sources in /mnt and ROCm in /srv.
set -eu
cd /var/tmp

tar -xf /mnt/ucx
cd ucx-*/
mv debian.upstream debian
./autogen.sh
contrib/configure-release --prefix=/opt/ucx --enable-cma --enable-mt --with-mlx5-dv --with-rc \
    --with-ud --with-dc --with-dm --with-ib-hw-tm --with-verbs=/usr --with-rdmacm=/usr \
    --with-rocm=/srv --without-knem --without-cuda --without-java \
    LDFLAGS=-Wl,--allow-shlib-undefined
make -j"$(nproc)"
make install
cd ..

tar -xf /mnt/openmpi
cd openmpi-*/
./configure --prefix=/opt/mpi --with-ucx=/opt/ucx --with-rocm=/srv --enable-builtin-atomics \
    --enable-wrapper-rpath --enable-mca-no-build=btl-uct LDFLAGS=-Wl,--allow-shlib-undefined
make -j"$(nproc)"
make install

ls /opt/ucx/lib/ucx/libuct_rocm.so /opt/mpi/lib/openmpi/mca_accelerator_rocm.so
