name: ucx
summary: Communication over RDMA, shared memory and GPU memory
description: |
  Unified Communication X moves data between processes over InfiniBand, RoCE,
  TCP and shared memory, from and to host or GPU memory.
homepage: https://openucx.org
license: BSD-3-Clause
license-files: [LICENSE]
purl: pkg:github/openucx/ucx@v{{version}}
spack: ucx +thread_multiple +cma +verbs +rdmacm +rc +ud +dc +dm +mlx5_dv +ib_hw_tm libs=shared
easybuild: [UCX]
version-from:
  file: configure.ac
  find: ['\[ucx_ver_major\], *(\d+)', '\[ucx_ver_minor\], *(\d+)', '\[ucx_ver_patch\], *(\d+)']

url: https://github.com/openucx/ucx/releases/download/v{{version}}/ucx-{{version}}.tar.gz
versions:
  "1.13.1":
    # Debian's source package, which has no configure script.
    url: apt://debian/pool/main/u/ucx/ucx_1.13.1.orig.tar.xz
    sha256: 1a88e09ca1b406c046a469c2ae271d2c330050b5664c0bcd9890e26c6ef09f3c
    needs: [autotools]
    prepare:
      # A git checkout has that folder under its own name.
      - [sh, -c, test -d debian || mv debian.upstream debian]
      - [./autogen.sh]
  "1.18.0":
    url: https://github.com/openucx/ucx/releases/download/v1.18.0/ucx-1.18.0.tar.gz
    sha256: fa75070f5fa7442731b4ef5fc9549391e147ed3d859afeb1dad2d4513b39dc33
    not-built: true
  "1.18.1":
    url: https://github.com/openucx/ucx/releases/download/v1.18.1/ucx-1.18.1.tar.gz
    sha256: 8018dd75f11b5e8d6e57dcdb5b798d2c1f000982c353efde1f3170025c6c3b4c
    not-built: true
  "1.19.0":
    url: https://github.com/openucx/ucx/releases/download/v1.19.0/ucx-1.19.0.tar.gz
    sha256: 9af07d55281059542f20c5b411db668643543174e51ac71f53f7ac839164f285
    not-built: true
  "1.19.1":
    url: https://github.com/openucx/ucx/releases/download/v1.19.1/ucx-1.19.1.tar.gz
    sha256: dea5d821fce05b6ffe175a74e6e148386dd85791409fc71242f3d1369100fd8a
    not-built: true
  "1.19.1+conda":
    # conda-forge's binary for CUDA 12, on which its UCC and NVSHMEM were built. Its later ones
    # need a newer rdma-core than Debian 12 has.
    url: conda://conda-forge/linux-64/ucx-1.19.1-h63b5c0b_0.conda
    sha256: 417b4cca60f83fa6b4a3b39d3e2aeaa55a09ca29b99fea3f39b7e3b22ba2786c
    build: {system: binary}
    # Its tuning for certain CPUs is where the site's settings must be, and so becomes a sample.
    prepare: [[mv, etc/ucx, share/samples]]
    # What a build from source leaves out, and a demo that needs GCC 14's libstdc++.
    remove: [lib/ucx/*_efa.so*, lib/pkgconfig/*-efa.pc, lib/ucx/*_mad.so*, bin/io_demo]
  "1.20.0":
    url: https://github.com/openucx/ucx/releases/download/v1.20.0/ucx-1.20.0.tar.gz
    sha256: 7c8a6093cada179aa1d851b83625e3b25ed5658966e309de5118c27a038c7ef9
  "1.20.1":
    url: https://github.com/openucx/ucx/releases/download/v1.20.1/ucx-1.20.1.tar.gz
    sha256: 545c419a7b5e04643cb8bff5a19b3b5071a8f8f0605f1e8efb36f8f3d7bfb9d3
    not-built: true
  "1.21.0":
    url: https://github.com/openucx/ucx/releases/download/v1.21.0/ucx-1.21.0.tar.gz
    sha256: 2374d2fcf3186fbfd5e27633ab153aabaeb6b4f503a88563d2aca67cf51ed2c1
    not-built: true
  "1.22.0":
    url: https://github.com/openucx/ucx/releases/download/v1.22.0/ucx-1.22.0.tar.gz
    sha256: 258941cddd14ca60d38c0d31b9b09ec1052c901086841011a498da8b55a3cb24
    not-built: true
# For UCG and GDA, which are not built.
optional-submodules: [src/ucg, external/gpunetio, src/uct/ib/mlx5/gdaki/gpunetio]

network: ucx
features:
  xpmem: Shared memory through XPMEM
  knem: Shared memory through KNEM
  gdrcopy: Small copies from and to CUDA memory through GDRCopy
  debug: Assertions, checks of parameters, and every log level
needs: [cc, cxx, numa, pkg-config, rdmacm, verbs]
# libibverbs finds no adapter without its providers.
runtime-requires: [verbs-providers]

embedded:
  dlmalloc:
    source: src/ucm/ptmalloc*
    license: CC0-1.0
    version-from: {file: malloc.c, find: ['^\* Version (\d\S+)']}

build:
  system: autotools
  flags:
    # UCX installs its tuning for certain CPUs as SYSCONFDIR/ucx/ucx.conf, and reads that first.
    - "--sysconfdir={{prefix}}/share"
    # What contrib/configure-release passes.
    - --disable-logging
    - --disable-debug
    - --disable-assertions
    - --disable-params-check
    # Otherwise it demands the builder's CPU features of every node.
    - --disable-optimizations
    - --enable-cma
    - --enable-mt
    - --with-verbs=/usr
    - --with-rdmacm=/usr
    - --with-rc
    - --with-ud
    - --with-dc
    - --with-dm
    - --with-ib-hw-tm
    - --without-knem
    - --without-xpmem
    - --without-ugni
    - --without-gdrcopy
    - --without-fuse3
    - --without-bfd
    - --without-java
    - --without-go
    - --disable-doxygen-doc
    - --disable-static
    - --disable-dependency-tracking
    # Added to UCX's own -O3 -g; the packages are stripped anyway.
    - CFLAGS=-g0
    - CXXFLAGS=-g0
  # The programs that are not installed are tests.
  commands:
    build: [[make, noinst_PROGRAMS=]]
    install: [[make, install, noinst_PROGRAMS=, "DESTDIR={{stage}}"]]

# A version that does not know a feature does not build it either.
unchecked-flags: [--disable-*, --without-*]

expect:
  - bin/ucx_info
  - include/ucp/api/ucp.h
  - lib/libucm.so
  - lib/libucp.so
  - lib/libucs.so
  - lib/libuct.so
  - lib/ucx/libuct_cma.so
  - lib/ucx/libuct_ib.so

split:
  devel: [share/ucx/examples]

when:
  # Next it reads a ucx.conf in its prefix, whose values win. That file is a link to the site's.
  version<1.17:
    config-links: [etc/ucx.conf]
    expect-in: {lib/libucs.so: ../etc/ucx.conf}
  version>=1.17:
    config-links: [etc/ucx/ucx.conf]
    expect-in: {lib/libucs.so: ../etc/ucx/ucx.conf}
  version<1.18:
    flags: [--with-mlx5-dv]
  version>=1.18:
    flags: [--with-mlx5, --without-mad, --without-ze]
    expect: [lib/ucx/libuct_ib_mlx5.so]
  version>=1.19:
    flags: [--without-efa]
  version>=1.21:
    # Both are for communication from inside CUDA kernels, which MPI does not use. GDA prints an
    # error on an InfiniBand node without a GPU. With an nvcc on the path, as in a host's root,
    # ucx_perftest gets kernels that 1.21.0 cannot compile without GDA's submodule.
    flags: [--without-gda, ac_cv_path_NVCC=]
    # These only repeat what configure chooses by itself.
    unchecked-flags: [--with-rc, --with-ud, --with-dc, --with-dm, --with-ib-hw-tm]
  gcc>=13 and version<1.16:
    # Newer compilers warn of enums declared as int, and UCX compiles with -Werror.
    flags: [CFLAGS=-g0 -Wno-error]
  gcc>=13 and version=1.13:
    patches: [patches/ucx-1.13-cstdint.patch]
  not rdma-core<23:
    expect: [lib/ucx/libuct_rdmacm.so]
  rdma-core<23:
    flags: [--without-rdmacm]
    note: The target's librdmacm is too old for it, and is left out. MPI does not need it.
    spack: ~rdmacm
  # The oldest headers that a portable root can have are rdma-core 28's.
  portable and rdma-core<28:
    flags: [--without-devx, ac_cv_have_decl_IBV_ACCESS_RELAXED_ORDERING=no]
    note: The target's rdma-core is older than any portable root's, so DEVX is left out.
  portable and rdma-core<28 and version=1.13:
    patches: [patches/ucx-1.13-old-verbs.patch]
  portable and libgcc<5:
    # ucx_perftest would need a newer libgomp than the target's, and io_demo a newer libstdc++.
    flags: [--disable-openmp, CFLAGS=-g0 -Wno-error]
    remove: [bin/io_demo]
  # Likewise with a GCC whose libstdc++ has changed its streams since the target's.
  portable and gcc>=9 and libgcc<9: &no-demo {remove: [bin/io_demo]}
  portable and gcc>=11 and libgcc<11: *no-demo
  portable and gcc>=13 and libgcc<13: *no-demo
  rocm:
    flags: ["--with-rocm={{gpu.rocm}}"]
    # configure only warns when it cannot use the SDK.
    expect: [lib/ucx/libuct_rocm.so, lib/ucx/libucm_rocm.so]
    split:
      gpu: [lib/ucx/*_rocm.so*]
    spack: +rocm
  not rocm:
    flags: [--without-rocm]
  cuda:
    flags: ["--with-cuda={{gpu.cuda}}"]
    expect: [lib/ucx/libuct_cuda.so, lib/ucx/libucm_cuda.so]
    split:
      gpu: [lib/ucx/*_cuda.so*, lib/ucx/*_gda.so*]
    spack: +cuda
    easybuild: [UCX-CUDA]
  not cuda:
    flags: [--without-cuda]
  rocm>=6 and version<1.16:
    refuse: UCX before 1.16 does not know ROCm 6. Choose a newer one with --set ucx=1.20.0.
  rocm>=6.3 and version<1.19:
    refuse: UCX before 1.19 links libhsakmt, which ROCm 6.3 dropped. Add --set ucx=1.20.0.
  rocm>=7 and version<1.20.1:
    refuse: UCX before 1.20.1 mishandles ROCm 7's managed memory. Add --set ucx=1.20.1.
  cuda>=13 and version<1.19.1:
    refuse: UCX before 1.19.1 does not know CUDA 13. Add --set cuda=12.9, or --set ucx=1.20.1.
  gcc>=15 and version<=1.18:
    refuse: UCX up to 1.18 does not compile with GCC 15. Choose a newer one with --set ucx=1.20.1.
  gcc>=15 and version>1.18:
    # As above: GCC 15.2.1 and glibc 2.43, for one, make strchr keep a string's const.
    flags: [CFLAGS=-g0 -Wno-error, CXXFLAGS=-g0 -Wno-error]
  prebuilt and not cuda:
    remove: [lib/ucx/*_cuda.so*]
  prebuilt and rocm or prebuilt and cuda<12 or prebuilt and cuda>=13:
    refuse: This binary knows no GPU but CUDA 12. Add --set ucx=1.20.1.
  prebuilt and xpmem or prebuilt and knem or prebuilt and gdrcopy or prebuilt and debug:
    refuse: This binary has none of the features of --with. Add --set ucx=1.19.1.
  # configure finds each in the stack, the root or a site's mount. For some it only warns if not.
  xpmem:
    may-use: [xpmem]
    drop-flags: [--without-xpmem]
    flags: [--with-xpmem]
    expect: [lib/ucx/libuct_xpmem.so]
    spack: +xpmem
  knem:
    drop-flags: [--without-knem]
    flags: [--with-knem]
    expect: [lib/ucx/libuct_knem.so]
    spack: +knem
  gdrcopy and cuda:
    may-use: [gdrcopy]
    drop-flags: [--without-gdrcopy]
    flags: [--with-gdrcopy]
    expect: [lib/ucx/libuct_cuda_gdrcopy.so]
    split:
      gpu: [lib/ucx/*_gdrcopy.so*]
    spack: +gdrcopy
  gdrcopy and not cuda:
    refuse: GDRCopy is for CUDA. Add --gpu cuda, or leave it out of --with.
  debug:
    drop-flags: [--disable-logging, --disable-assertions, --disable-params-check]
    flags: [--enable-logging, --enable-assertions, --enable-params-check, --enable-debug-data]
    expect-in: {bin/ucx_info: UCS_LOG_LEVEL_TRACE_POLL}
  compiler!=gcc:
    # Its -Werror is kept true only for the compilers of its day.
    flags: [CFLAGS=-g0 -Wno-error, CXXFLAGS=-g0 -Wno-error]
  clang:
    # Only ucx_perftest's threads use it. The nodes would need libomp, of which Debian installs one
    # version at a time.
    flags: [--disable-openmp]
  debuginfo:
    # In place of any of the above.
    flags: [CFLAGS=-Wno-error, CXXFLAGS=-Wno-error]

module:
  family: ucx
  set:
    UCX_HOME: "{{prefix}}"
    UCX_DIR: "{{prefix}}"
    # Otherwise every rank warns of those two, as of any UCX_ name that is no setting.
    UCX_WARN_UNUSED_ENV_VARS: "n"
