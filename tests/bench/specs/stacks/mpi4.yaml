name: mpi4
summary: Open MPI 4 over UCX, for the benchmark
version: "1"
components:
  ucx: "1.13.1"
  openmpi4: "4.1.4"
