name: openblas
summary: BLAS and LAPACK, with kernels that are chosen at run time
homepage: https://www.openblas.net
license: BSD-3-Clause
license-files: [LICENSE, lapack-netlib/LICENSE]
purl: pkg:github/OpenMathLib/OpenBLAS@v{{version}}
spack: openblas threads=openmp
spack-provides: [blas, lapack]
easybuild: [OpenBLAS]
cpe: openblas_project:openblas

url: https://github.com/OpenMathLib/OpenBLAS/releases/download/v{{version}}/OpenBLAS-{{version}}.tar.gz
versions:
  "0.3.29":
    url: apt://debian/pool/main/o/openblas/openblas_0.3.29+ds.orig.tar.xz
    sha256: eb691e2cff83799400da22aa6ab93ebaa346ad317fea578b7ae119e226ce1b01
    # Debian's archive lacks the copy of LAPACK.
    more-archives:
      - url: apt://debian/pool/main/l/lapack/lapack_3.12.1.orig.tar.gz
        sha256: 2ca6407a001a474d4d4d35f3a61550156050c48016d949f0da0529c0aa052422
        into: lapack-netlib
    patches: [patches/lapack-in-openblas.patch]
  "0.3.33":
    url: https://github.com/OpenMathLib/OpenBLAS/releases/download/v0.3.33/OpenBLAS-0.3.33.tar.gz
    sha256: 6761af1d9f5d353ab4f0b7497be2643313b36c8f31caec0144bfef198e71e6ab
    not-built: true

provides: [blas, lapack]
stands-in-for: [libblas.so*, libblas64.so*, libblis*.so*, libcblas.so*, libflexiblas*.so*,
                liblapack*.so*, libopenblas*.so*, libatlas.so*, libsatlas.so*, libtatlas.so*]
cpu-only: true
needs: [cc, fortran]
build-needs: [perl]
devel-requires: [cc]
build:
  system: make
  # Without NUM_THREADS, the limit is the build host's number of cores.
  flags: [DYNAMIC_ARCH=1, USE_THREAD=1, USE_OPENMP=1, NUM_THREADS=512, NO_STATIC=1, MAKE_NB_JOBS=-1]
  commands: {build: [[make, shared, "{{flags}}"]]}
expect: [lib/libopenblas.so, include/cblas.h, include/lapacke.h, lib/pkgconfig/openblas.pc]
expect-in: {lib/libopenblas.so: [OPENBLAS_CORETYPE, omp_get_max_threads, dsyevd_, LAPACKE_dgesv]}
# TARGET is the oldest CPU, for the code outside the kernels.
when:
  # Any other CPU takes the nearest of these. All 14 kinds would more than double the time to build.
  arch=x86_64: {flags: [TARGET=PRESCOTT, DYNAMIC_LIST=SANDYBRIDGE HASWELL ZEN SKYLAKEX]}
  arch=aarch64: {flags: [TARGET=ARMV8]}
  arch=ppc64le: {flags: [TARGET=POWER8]}

module:
  set: {OPENBLAS_DIR: "{{prefix}}"}
