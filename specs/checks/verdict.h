#pragma once

#include <mpi.h>
#include <stdio.h>

static inline void start_mpi(int *rank, int *size)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, size);
}

/* Ends MPI, prints the ranks' errors together, and gives the program's exit status. */
static inline int finish(int errors)
{
    int rank;
    int size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(MPI_IN_PLACE, &errors, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks, %d errors\n", size, errors);
    MPI_Finalize();
    return errors != 0;
}
