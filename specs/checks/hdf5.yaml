for-shipped-recipe: true
checks:
  pkg-config:
    commands:
      - [sh, "{{sources}}/compile.sh", mpicc, "{{sources}}/hdf5/write.c", hdf5_hl]
      - &run ["{{launcher}}", -n, "3", ./program]
    prints: &fine ["^3 ranks, 0 errors$"]
  cmake:
    commands:
      - [cmake, "{{sources}}/cmake-package", -DPACKAGE=HDF5, "-DCOMPONENTS=C;HL",
         "-DTARGETS=hdf5::hdf5_hl;hdf5::hdf5", "-DSOURCE={{sources}}/hdf5/write.c"]
      - [make]
      - *run
    prints: *fine
  h5pcc:
    commands: [[h5pcc, -o, program, "{{sources}}/hdf5/write.c"], *run]
    prints: *fine
  fortran:
    fortran: true
    commands: [[h5pfc, -o, program, "{{sources}}/hdf5/write.f90"], *run, [h5dump, squares.h5]]
    prints: ['\(0\): 1, 4, 9$', '"apples"']
