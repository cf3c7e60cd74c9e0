# For the benchmark: a version that hpcpkg does not ship, in a recipe as a user would write it.
name: openmpi4
summary: Open MPI 4, over UCX
description: An implementation of the Message Passing Interface and of OpenSHMEM.
homepage: https://www.open-mpi.org
license: BSD-3-Clause-Open-MPI
license-files: [LICENSE]
versions:
  "4.1.4":
    url: apt://debian/pool/main/o/openmpi/openmpi_4.1.4.orig.tar.xz
    sha256: ddaee7dbdb01eb4fab1fda5b5e03e8bbff026711806c095c1f39bb410f99f263
provides: [mpi]
uses: [ucx]
needs: [cc, cxx, flex, fortran, perl, pkg-config, zlib]
env: {F77: ""}
build:
  system: autotools
  optimizes: true
  flags: ["--with-ucx={{uses.ucx}}", --enable-builtin-atomics, --enable-wrapper-rpath,
          --enable-mca-no-build=btl-uct, --disable-static, --disable-dependency-tracking]
expect: [bin/mpicc, bin/mpirun, lib/libmpi.so]
