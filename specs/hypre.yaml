name: hypre
summary: Parallel multigrid solvers and preconditioners for sparse linear systems
homepage: https://computing.llnl.gov/projects/hypre-scalable-linear-solvers-multigrid-methods
license: Apache-2.0 OR MIT
purl: pkg:github/hypre-space/hypre@v{{version}}
spack: hypre +shared +fortran
easybuild: [Hypre]

url: https://github.com/hypre-space/hypre/archive/v{{version}}.tar.gz
versions:
  "3.1.0":
    url: https://github.com/hypre-space/hypre/archive/v3.1.0.tar.gz
    sha256: a6879ae9375d95c26afd97141d61e7a8092807333bf40cd180b385aed7351b2d
    not-built: true
  "2.32.0":
    url: apt://debian/pool/main/h/hypre/hypre_2.32.0.orig.tar.gz
    sha256: 2277b6f01de4a7d0b01cfe12615255d9640eaa02268565a7ce1a769beab25fa1

features:
  host-memory: No GPU memory, so that it needs neither the SDK's compiler nor its libraries
stands-in-for: [libHYPRE*.so*]
uses: [mpi, openblas]
needs: [cc, cxx]
build:
  # Its CMake files have ROCm only from version 2.33 on.
  system: autotools
  subfolder: src
  optimizes: true
  # The Fortran interface is written in C, so it is there without a Fortran compiler.
  flags: [CC=mpicc, CXX=mpicxx, --disable-fortran, --enable-shared, --with-blas-lib=-lopenblas,
          --with-lapack-lib=-lopenblas]
  commands:
    install: [[make, install, "HYPRE_LIB_INSTALL={{stage}}{{prefix}}/lib", "HYPRE_INC_INSTALL={{stage}}{{prefix}}/include"]]
expect: [include/HYPREf.h]
expect-in: {lib/libHYPRE.so: [libmpi.so, libopenblas.so, hypre_boomeramgsolve_]}

when:
  gpu and not host-memory:
    flags: [--with-cxxstandard=17, --without-umpire]
    links-gpu: [lib/libHYPRE*]
    device-code: [lib/libHYPRE.so]
    when:
      cuda:
        needs: [nvcc, cublas, curand, cusolver, cusparse, cuda-profiler-api]
        # It looks in lib64, which conda-forge's toolkit lacks.
        env: {LIBRARY_PATH: ["{{gpu.cuda}}/lib"]}
        # An empty --with-gpu-arch would stand for 70.
        flags: [--with-cuda, --enable-cusolver, "--with-gpu-arch= ", "--with-extra-CUFLAGS={{gpu-flags.cuda}}"]
        expect-in: {include/HYPRE_config.h: "#define HYPRE_USING_CUSPARSE 1"}
        spack: +cuda cuda_arch={{gpu-list.cuda}}
      cuda and version=2.32:
        patches: [patches/hypre-2.32-cuda.patch]
      rocm:
        needs: [hipcc, rocblas, rocrand, rocsolver, rocsparse, rocthrust]
        flags: [--with-hip, --enable-rocsolver, "ROCM_PATH={{gpu.rocm}}", "--with-MPI-include={{uses.mpi}}/include",
                "--with-extra-CUFLAGS={{gpu-flags.rocm}}"]
        expect-in: {include/HYPRE_config.h: "#define HYPRE_USING_ROCSPARSE 1"}
        spack: +rocm amdgpu_target={{gpu-list.rocm}}
      cuda>=13 and version<2.33 or rocm>=7 and version<3.1:
        refuse: This version is too old for that SDK. Add --set hypre=3.1.0, or --with host-memory.
      cuda and rocm:
        refuse: hypre takes one kind of GPU. For a build with each, write --gpu cuda,rocm.

module:
  set: {HYPRE_DIR: "{{prefix}}", HYPRE_ROOT: "{{prefix}}"}
