name: scalapack
summary: Dense linear algebra on distributed memory
homepage: https://www.netlib.org/scalapack
license: BSD-3-Clause
purl: pkg:github/Reference-ScaLAPACK/scalapack@v{{version}}
spack: netlib-scalapack +pic
spack-provides: [scalapack]
easybuild: [ScaLAPACK]

url: https://github.com/Reference-ScaLAPACK/scalapack/archive/refs/tags/v{{version}}.tar.gz
versions:
  "2.2.2":
    url: apt://debian/pool/main/s/scalapack/scalapack_2.2.2.orig.tar.gz
    sha256: a2f0c9180a210bf7ffe126c9cb81099cf337da1a7120ddb4cbe4894eb7b7d022
  "2.2.3":
    url: https://github.com/Reference-ScaLAPACK/scalapack/archive/refs/tags/v2.2.3.tar.gz
    sha256: 5d93701eca663925e98010dd8d0f45fd79b2191d74e5afa5711d587370a8b9dd
    not-built: true

stands-in-for: [libscalapack*.so*]
uses: [mpi, lapack]
needs: [cc, fortran]
prepare:
  # Only Debian has pkg-config files of these names.
  - [sed, -i, "/^Requires: mpi lapack blas/d", scalapack.pc.in]
  # Its CMake package would name that target without finding it.
  - [sed, -i, "s/ MPI::MPI_C)/ $<BUILD_INTERFACE:MPI::MPI_C>)/", CMakeLists.txt]
# It has functions without prototypes, which newer compilers refuse.
env: {CFLAGS: -std=gnu89}
build:
  system: cmake
  flags: [-DBUILD_SHARED_LIBS=ON, -DSCALAPACK_BUILD_TESTS=OFF, -DBUILD_TESTING=OFF]
expect: [lib/libscalapack.so, lib/pkgconfig/scalapack.pc]
when:
  lapack=openblas:
    prepare: [[sed, -i, "$a Requires: openblas", scalapack.pc.in]]
  gfortran>=10:
    env: {FFLAGS: -fallow-argument-mismatch}
  not fortran:
    refuse: ScaLAPACK is written in Fortran. Leave out --no-fortran.

module:
  set: {SCALAPACK_DIR: "{{prefix}}"}
