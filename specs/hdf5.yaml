name: hdf5
summary: The HDF5 file format, with parallel I/O
homepage: https://www.hdfgroup.org/solutions/hdf5
license: BSD-3-Clause
purl: pkg:github/HDFGroup/hdf5@{{version}}
spack: hdf5 +mpi +hl ~cxx ~fortran
easybuild: [HDF5]
cpe: hdfgroup:hdf5

url: https://github.com/HDFGroup/hdf5/releases/download/{{version}}/hdf5-{{version}}.tar.gz
versions:
  "1.14.5":
    url: apt://debian/pool/main/h/hdf5/hdf5_1.14.5+repack.orig.tar.gz
    sha256: 71cdb04c151ef4e8a7f88907adfc4f3b75afd44e96fbd55775e1c9d7c4e7c112
    patches: [patches/hdf5-1.14-wrappers.patch]
  "2.1.1":
    url: https://github.com/HDFGroup/hdf5/releases/download/2.1.1/hdf5-2.1.1.tar.gz
    sha256: efff93b5a904d66e8f626d7da60b5eedc9faf544be27dbabbaa87967b8ad798b
    not-built: true

stands-in-for: [libhdf5*.so*]
uses: [mpi]
needs: [cc, zlib]
# Its compiler wrappers ask pkg-config.
devel-requires: [zlib, pkg-config]
build:
  system: cmake
  flags: [-DHDF5_ENABLE_PARALLEL=ON, -DHDF5_ENABLE_SZIP_SUPPORT=OFF, -DBUILD_STATIC_LIBS=OFF,
          -DBUILD_TESTING=OFF, -DHDF5_BUILD_EXAMPLES=OFF, -DHDF5_INSTALL_CMAKE_DIR=lib/cmake/hdf5]
expect: [bin/h5dump, bin/h5pcc, lib/libhdf5.so, lib/libhdf5_hl.so]
expect-in: {include/H5pubconf.h: ["#define H5_HAVE_PARALLEL 1", "#define H5_HAVE_FILTER_DEFLATE 1"]}
split:
  devel: [bin/h5*cc, bin/h5*fc]
when:
  version>=2:
    flags: [-DHDF5_ENABLE_ZLIB_SUPPORT=ON]
  fortran:
    needs: [fortran]
    flags: [-DHDF5_BUILD_FORTRAN=ON]
    expect: [include/hdf5.mod, lib/libhdf5_fortran.so]
    spack: +fortran
  mpi=mpich and mpi-version<4.1:
    refuse: HDF5's parallel I/O does not work over MPICH 4.0. Add --set mpich=4.2.1.

module:
  set: {HDF5_DIR: "{{prefix}}", HDF5_ROOT: "{{prefix}}"}
