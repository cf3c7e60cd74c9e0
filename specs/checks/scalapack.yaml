for-shipped-recipe: true
checks:
  pkg-config:
    commands:
      - [sh, "{{sources}}/compile.sh", mpicc, "{{sources}}/scalapack/solve.c", scalapack]
      - &run ["{{launcher}}", -n, "3", ./program]
    prints: &fine ["^3 ranks, 0 errors$"]
  cmake:
    commands:
      - [cmake, "{{sources}}/cmake-package", -DPACKAGE=scalapack, -DTARGETS=scalapack,
         -DNO_MPI=ON, -DCMAKE_C_COMPILER=mpicc, "-DSOURCE={{sources}}/scalapack/solve.c"]
      - [make]
      - *run
    prints: *fine
