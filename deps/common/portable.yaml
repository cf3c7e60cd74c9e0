# What a portable root takes from conda-forge. The versions are the distro's, under `portable`.
# `tools` run in the root. Of `libraries` only the listed `files` enter it, because configure
# would pick up whatever else came along.
compiler: gcc
libc: sysroot_linux-64

base:
  tools: ["sysroot_linux-64={{glibc}}", bash, coreutils, diffutils, findutils, gawk, grep, gzip,
          sed, tar, xz]

# The compilers' own libraries, which the programs that they build load.
runtime-libraries: [libatomic.so.1, libgcc_s.so.1, libgfortran.so.5, libgomp.so.1,
                    libquadmath.so.0, libstdc++.so.6]

packages:
  build-tools: {tools: [binutils, file, patch]}
  libc: {}
  cc: {tools: ["gcc={{gcc}}"]}
  cxx: {tools: ["gxx={{gcc}}"]}
  fortran: {tools: ["gfortran={{gcc}}"]}
  make: {tools: [make]}
  cmake: {tools: [cmake]}
  autotools: {tools: [autoconf, automake, libtool, m4]}
  pkg-config: {tools: [pkg-config]}
  perl: {tools: [perl]}
  flex: {tools: [flex]}
  numa:
    libraries: [libnuma]
    files: [include/numa*.h, lib/libnuma*]
  verbs:
    libraries: ["rdma-core={{rdma-core}}"]
    files: [include/infiniband, include/rdma, lib/libefa*, lib/libibverbs*, lib/libmlx5*,
            lib/libnl-3.so.*, lib/libnl-route-3.so.*]
  rdmacm:
    libraries: ["rdma-core={{rdma-core}}"]
    files: [include/rdma, lib/librdmacm*]
  zlib:
    libraries: [zlib]
    files: [include/zconf.h, include/zlib.h, lib/libz.so*]
