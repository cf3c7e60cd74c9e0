name: openmpi
summary: Open MPI, with OpenSHMEM, over UCX
description: |
  An implementation of the Message Passing Interface and of OpenSHMEM, with
  compiler wrappers for C, C++ and Fortran, and its own launcher.
homepage: https://www.open-mpi.org
license: BSD-3-Clause-Open-MPI
license-files: [LICENSE]
purl: pkg:github/open-mpi/ompi@v{{version}}
spack: openmpi +atomics +romio +internal-hwloc +internal-libevent +internal-pmix fabrics=cma
spack-provides: [mpi]
easybuild: [OpenMPI]
version-from:
  file: VERSION
  find: ['^major=(\d+)', '^minor=(\d+)', '^release=(\d+)', '^greek=(\w*)']
  format: $1.$2.$3$4

url: https://download.open-mpi.org/release/open-mpi/v{{major}}.{{minor}}/openmpi-{{version}}.tar.bz2
versions:
  "5.0.7":
    url: apt://debian/pool/main/o/openmpi/openmpi_5.0.7.orig.tar.xz
    sha256: 97f10c04e9b9a1771db3fd005009e4c07afa3ce739f940e41eb0fc7397cb9473
  "5.0.8":
    url: https://download.open-mpi.org/release/open-mpi/v5.0/openmpi-5.0.8.tar.bz2
    sha256: 53131e1a57e7270f645707f8b0b65ba56048f5b5ac3f68faabed3eb0d710e449
    not-built: true
  "5.0.9":
    url: https://download.open-mpi.org/release/open-mpi/v5.0/openmpi-5.0.9.tar.bz2
    sha256: dfb72762531170847af3e4a0f21d77d7b23cf36f67ce7ce9033659273677d80b
  "5.0.10":
    url: https://download.open-mpi.org/release/open-mpi/v5.0/openmpi-5.0.10.tar.bz2
    sha256: 0acecc4fc218e5debdbcb8a41d182c6b0f1d29393015ed763b2a91d5d7374cc6
    not-built: true
  "5.0.11":
    url: https://download.open-mpi.org/release/open-mpi/v5.0/openmpi-5.0.11.tar.bz2
    sha256: e668a3c4acd50c41dc204c8a6dd98a611e0f26af89cf677577fa9be8a2698003
    not-built: true

provides: [mpi]
stands-in-for: [libmpi.so*, libmpi_*.so*, libmpich*.so*, libmpicxx.so*, libmpifort.so*]
features:
  lustre: MPI-IO that knows Lustre's striping
  xpmem: Shared memory through XPMEM
  knem: Shared memory through KNEM
  debug: Open MPI's internal checks
  system-pmix: The distro's PMIx, hwloc and libevent, in place of the bundled ones
  system-libfabric: With --network ofi, the target's or its vendor's libfabric in place of the stack's
needs: [cc, cxx, flex, perl, pkg-config, zlib]
# Outside a scheduler, mpirun reaches other nodes with it.
runtime-requires: [ssh]
devel-requires: [cc, cxx]
# If it is set, configure warns and waits five seconds.
env: {F77: ""}

# They need no UCX, so they build beside it.
parts:
  libevent:
    source: 3rd-party/libevent-*.tar.gz
    cpe: libevent_project:libevent
    license: BSD-3-Clause
    license-files: [LICENSE]
    build:
      system: autotools
      flags: [--enable-thread-support, --disable-openssl, --disable-gcc-warnings,
              --disable-libevent-regress, --disable-samples, --disable-static,
              --disable-dependency-tracking, CFLAGS=-O2]
    expect: [lib/libevent_core.so, lib/libevent_pthreads.so]
    remove: [bin/event_rpcgen.py]
  hwloc:
    source: 3rd-party/hwloc-*.tar.gz
    cpe: open-mpi:hwloc
    purl: pkg:github/open-mpi/hwloc@hwloc-{{version}}
    license: BSD-3-Clause
    license-files: [COPYING]
    build:
      system: autotools
      flags: [--disable-cairo, --disable-libxml2, --disable-gl, --disable-opencl, --disable-cuda,
              --disable-nvml, --disable-rsmi, --disable-levelzero, --disable-libudev, --disable-pci,
              --disable-static, --disable-dependency-tracking, CFLAGS=-O2]
    expect: [lib/libhwloc.so]
    remove: [share/applications, share/bash-completion, share/hwloc/hwloc-ps.www]
  pmix:
    source: 3rd-party/openpmix
    cpe: openpmix:openpmix
    purl: pkg:github/openpmix/openpmix@v{{version}}
    license: BSD-3-Clause-Open-MPI
    license-files: [LICENSE]
    after: [libevent, hwloc]
    build:
      system: autotools
      flags: ["--with-libevent={{bundled}}", "--with-hwloc={{bundled}}", --with-zlib,
              --without-munge, --without-tests-examples, --disable-devel-check, --disable-sphinx,
              --disable-static, --disable-dependency-tracking,
              # As Open MPI's own configure builds it.
              --disable-visibility]
    takes-flags: [--with*-munge*]
    expect: [lib/libpmix.so]
  prrte:
    source: 3rd-party/prrte
    purl: pkg:github/openpmix/prrte@v{{version}}
    license: BSD-3-Clause-Open-MPI
    license-files: [LICENSE]
    after: [pmix]
    build:
      system: autotools
      flags: ["--with-libevent={{bundled}}", "--with-hwloc={{bundled}}", "--with-pmix={{bundled}}",
              --enable-prte-prefix-by-default, "--with-proxy-version-string={{version}}",
              --with-proxy-package-name=Open MPI, --disable-devel-check, --disable-sphinx,
              --disable-static, --disable-dependency-tracking]
    # The launcher's support for schedulers.
    takes-flags: [--with*-lsf*, --with*-pbs*, --with*-sge*, --with*-slurm*, --with*-tm*]
    expect: [bin/prte, bin/prted, bin/prterun]

embedded:
  romio:
    # The folder is named after the MPICH that it was taken from.
    source: 3rd-party/romio*
    version-from: {find: ['^romio(\d)(\d)(\d)$']}
    unless-flags: [--disable-io-romio]
  treematch: {source: 3rd-party/treematch, unless-flags: [--without-treematch]}

build:
  system: autotools
  optimizes: true
  flags:
    - "--with-ucx={{uses.ucx}}"
    - "--with-libevent={{bundled}}"
    - "--with-hwloc={{bundled}}"
    - "--with-pmix={{bundled}}"
    - "--with-prrte={{bundled}}"
    - --with-cma
    - --without-ofi
    - --enable-builtin-atomics
    - --enable-oshmem
    - --enable-mpi-fortran=usempif08
    # btl/uct uses UCX's low-level interface, which changes between releases.
    - --enable-mca-no-build=btl-uct
    # DT_RPATH: a program loads the MPI that it was linked with, whatever module is loaded.
    - --enable-wrapper-rpath
    - --disable-wrapper-runpath
    - "--with-wrapper-ldflags=-Wl,--disable-new-dtags -Wl,-rpath,{{bundled}}/lib"
    - --disable-sphinx
    - --disable-static
    - --disable-dependency-tracking

# A version that does not know a feature does not build it either.
unchecked-flags: [--disable-*, --without-*]

expect:
  - bin/mpicc
  - bin/mpicxx
  - bin/mpirun
  - include/mpi.h
  - lib/libmpi.so

split:
  devel: [bin/mpic*, bin/mpiCC, bin/mpif*, bin/opal_wrapper, bin/opalc*, bin/oshc*, bin/oshCC,
          bin/oshfort, bin/shmemc*, bin/shmemCC, bin/shmemfort, bundled/bin/pmixcc, bundled/bin/pcc,
          share/openmpi/*wrapper-data.txt]

when:
  checkout:
    # PMIx writes headers with it, which a release's archive already has.
    needs: [python]
  network=ucx:
    uses: [ucx]
    expect: [bin/oshcc, include/shmem.h, lib/liboshmem.so]
    spack: +openshmem fabrics+=ucx
  network!=ucx:
    # OpenSHMEM has no transport but UCX.
    drop-flags: [--with-ucx=*, --enable-oshmem]
    flags: [--without-ucx, --disable-oshmem]
    drop-variables: [SHMEM_HOME]
  network=ofi:
    drop-flags: [--without-ofi]
    expect-in: {lib/libmpi.so: mca_mtl_ofi_component}
    note: Without UCX it has no OpenSHMEM.
    spack: fabrics+=ofi
  network=ofi and not system-libfabric:
    uses: [libfabric]
    flags: ["--with-ofi={{uses.libfabric}}"]
  network=ofi and system-libfabric:
    needs: [libfabric]
    flags: [--with-ofi]
    expect-in: {lib/libmpi.so: libfabric.so.1}
  network!=ofi and system-libfabric:
    refuse: The feature system-libfabric is for libfabric's network. Add --network ofi.
  portable and system-libfabric:
    refuse: A portable root has none of the target's libraries. Use --root native, or the stack's libfabric.
  network=ofi and system-libfabric and gpu:
    note: GPU memory crosses the network directly only if the system's libfabric was built for it.
  network=ofi and rocm:
    note: Its authors support ROCm over UCX alone. Run mpi-check on the GPU nodes.
  network=none:
    note: Built for no network, it has shared memory and TCP, and no OpenSHMEM.
  rocm and version<5:
    refuse: Open MPI knows ROCm from 5.0.0 on. Add --set openmpi=5.0.9.
  version<5:
    refuse: This recipe builds the parts that Open MPI 5 bundles. Add --set openmpi=5.0.9.
  fortran and gfortran<4.9:
    refuse: gfortran before 4.9 cannot compile the mpi_f08 module. Add --no-fortran.
  fortran:
    needs: [fortran]
    devel-requires: [fortran]
    expect: [bin/mpifort, lib/libmpi_usempif08.so, lib/mpi_f08.mod]
    spack: +fortran
  not fortran:
    flags: [--disable-mpi-fortran]
    spack: ~fortran
  version=5.0:
    # mpirun only starts PRRTE, and is compiled without it.
    beside: {prrte: [bin/prterun]}
    env: {ac_cv_header_prte_h: "yes", ompi_setup_prrte_cv_version_happy: "yes"}
  gcc>=14 and version<=5.0.8:
    # GCC 14 made errors of two warnings: in OpenSHMEM, and in the ROCm plug-in.
    flags: &lenient [CFLAGS=-Wno-error=int-conversion -Wno-error=implicit-function-declaration]
  clang>=15 and version<=5.0.8:
    # Clang did so in 15 and 16.
    flags: *lenient
  gcc>=16 and version<=5.0.10:
    patches: [patches/openmpi-5.0-gcc16.patch]
  glibc<2.34 and version=5.0:
    # Reading /proc/self/maps, PMIx loses the line after [vdso]. With an old loader under a new
    # kernel that is [stack], and no job starts. Unlike a patch, this suits a release that fixes it.
    prepare: [[sed, -i, '/^ *\*end = .\\0.;$/d', 3rd-party/openpmix/src/util/pmix_vmem.c]]
  # These components are linked into the libraries.
  lustre:
    flags: [--with-lustre]
    expect-in: {lib/libmpi.so: mca_fs_lustre_component}
    spack: +lustre
  xpmem:
    may-use: [xpmem]
    flags: [--with-xpmem]
    expect-in: {lib/libopen-pal.so: mca_smsc_xpmem_component}
    spack: fabrics+=xpmem
  knem:
    flags: [--with-knem]
    expect-in: {lib/libopen-pal.so: mca_smsc_knem_component}
    spack: fabrics+=knem
  # For a stack whose entry has 'may-use: [ucc]'.
  ucc:
    uses: [ucc]
    flags: ["--with-ucc={{uses.ucc}}"]
    expect-in: {lib/libmpi.so: mca_coll_ucc_component}
    prepare:
      # Upstream has it off, and behind the others. Unlike a module's variables, a default reaches
      # every rank, and the site's settings still win.
      - [sed, -i, -E, 's|[0-9]+(, +/\* ucc_priority )|100\1|; s|0(, +/\* ucc_enable )|1\1|',
         ompi/mca/coll/ucc/coll_ucc_component.c]
    spack: fabrics+=ucc
  debug:
    flags: [--enable-debug]
    expect-in: {lib/libopen-pal.so: debug progress engine features}
  gpu and version=5.0:
    patches: [patches/openmpi-5.0-no-gpu.patch]
  rocm:
    flags: ["--with-rocm={{gpu.rocm}}"]
    expect: [lib/openmpi/mca_accelerator_rocm.so]
    split:
      gpu: [lib/openmpi/mca_accelerator_rocm.so]
    spack: +rocm
  not rocm:
    flags: [--without-rocm]
  cuda:
    # Without the folder of libcuda.so, configure builds for no GPU and says little.
    flags: ["--with-cuda={{gpu.cuda}}", "--with-cuda-libdir={{gpu.cuda}}/lib/stubs"]
    expect: [lib/openmpi/mca_accelerator_cuda.so, lib/openmpi/mca_btl_smcuda.so]
    split:
      gpu: [lib/openmpi/mca_*cuda.so, lib/openmpi/mca_rcache_*gpusm.so]
    spack: +cuda
  not cuda:
    flags: [--without-cuda]
  system-pmix and not portable:
    needs: [hwloc, libevent, pmix]
    devel-requires: [hwloc, libevent, pmix]
    omit-parts: [libevent, hwloc, pmix]
    # PRRTE has no copies of its own, and finds the distro's with pkg-config.
    drop-flags: [--with-libevent=*, --with-hwloc=*, --with-pmix=*]
    # With "external", configure fails rather than fall back on its own copies.
    flags: [--with-libevent=external, --with-hwloc=external, --with-pmix=external]
    spack: ~internal-hwloc ~internal-libevent ~internal-pmix
  system-pmix and portable:
    refuse: A portable root has none of the distro's libraries. Use --root native, or --pmix bundled.
  system-pmix and native and not pmix>=4.2.4:
    refuse: Its launcher, PRRTE, needs PMIx 4.2.4, and this distro has an older one or none.
      Use --pmix bundled, which works with an older Slurm too.

# In a build over it, its wrappers call that build's compilers, with that build's flags.
dependent-env:
  OMPI_CC: "{{cc}}"
  OMPI_CXX: "{{cxx}}"
  OMPI_FC: "{{fc}}"
  OSHMEM_CC: "{{cc}}"
  OSHMEM_CXX: "{{cxx}}"
  OSHMEM_FC: "{{fc}}"

module:
  family: mpi
  set:
    MPI_HOME: "{{prefix}}"
    MPI_ROOT: "{{prefix}}"
    SHMEM_HOME: "{{prefix}}"
    MPICC: "{{prefix}}/bin/mpicc"
    MPICXX: "{{prefix}}/bin/mpicxx"
    MPIFC: "{{prefix}}/bin/mpifort"
