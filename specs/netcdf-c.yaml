name: netcdf-c
summary: The NetCDF file formats for C, with parallel I/O
homepage: https://www.unidata.ucar.edu/software/netcdf
license: BSD-3-Clause
purl: pkg:github/Unidata/netcdf-c@v{{version}}
spack: netcdf-c +mpi +parallel-netcdf ~szip ~blosc ~zstd
easybuild: [netCDF]
cpe: unidata:netcdf

url: https://github.com/Unidata/netcdf-c/archive/refs/tags/v{{version}}.tar.gz
versions:
  "4.9.3":
    url: apt://debian/pool/main/n/netcdf/netcdf_4.9.3.orig.tar.gz
    sha256: 990f46d49525d6ab5dc4249f8684c6deeaf54de6fec63a187e9fb382cc0ffdff
  "4.10.0":
    url: https://github.com/Unidata/netcdf-c/archive/refs/tags/v4.10.0.tar.gz
    sha256: ce160f9c1483b32d1ba8b7633d7984510259e4e439c48a218b95a023dc02fd4c
    not-built: true

stands-in-for: [libnetcdf.so*, libnetcdf_mpi.so*, libnetcdf_pnetcdf.so*]
uses: [mpi, hdf5, pnetcdf]
needs: [cc, cxx]
build-needs: [m4]
# That line would name CMake's targets as libraries.
prepare: [[sed, -i, /^Libs.private/d, netcdf.pc.in]]
build:
  system: cmake
  flags: [-DNETCDF_ENABLE_PARALLEL4=ON, -DNETCDF_ENABLE_PNETCDF=ON, -DNETCDF_ENABLE_LIBXML2=OFF,
          -DNETCDF_ENABLE_PLUGINS=OFF, -DNETCDF_ENABLE_TESTS=OFF, -DNETCDF_ENABLE_EXAMPLES=OFF,
          -DNETCDF_ENABLE_FILTER_BLOSC=OFF, -DNETCDF_ENABLE_FILTER_BZ2=OFF, -DNETCDF_ENABLE_FILTER_ZSTD=OFF]
expect: [bin/nc-config, bin/ncdump, include/netcdf_par.h, lib/libnetcdf.so]
expect-in: {lib/libnetcdf.settings: ["NC-4 Parallel Support:\tyes", "PnetCDF Support:\tyes"]}
when:
  native:
    needs: [curl]
    expect-in: {lib/libnetcdf.so: libcurl.so}
    spack: +dap
  portable:
    flags: [-DNETCDF_ENABLE_REMOTE_FUNCTIONALITY=OFF]
    note: A portable root lacks the target's libcurl, so it cannot open URLs (OPeNDAP).

module:
  set: {NETCDF_DIR: "{{prefix}}", NETCDF_C_DIR: "{{prefix}}"}
