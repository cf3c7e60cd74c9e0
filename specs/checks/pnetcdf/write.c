/* All ranks write their rows of one variable together. The first reads it back alone. */

#include "../verdict.h"

#include <pnetcdf.h>

enum { COLUMNS = 1000 };

static int write_row(int rank, int size)
{
    MPI_Offset start[] = {rank, 0};
    MPI_Offset count[] = {1, COLUMNS};
    int row[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        row[i] = rank * COLUMNS + i;
    int file;
    int sides[2];
    int variable;
    return ncmpi_create(MPI_COMM_WORLD, "rows.nc", NC_64BIT_DATA, MPI_INFO_NULL, &file) ||
           ncmpi_def_dim(file, "rank", size, &sides[0]) ||
           ncmpi_def_dim(file, "column", COLUMNS, &sides[1]) ||
           ncmpi_def_var(file, "rows", NC_INT, 2, sides, &variable) || ncmpi_enddef(file) ||
           ncmpi_put_vara_int_all(file, variable, start, count, row) || ncmpi_close(file);
}

static int read_rows(int size)
{
    int file;
    if (ncmpi_open(MPI_COMM_SELF, "rows.nc", NC_NOWRITE, MPI_INFO_NULL, &file))
        return 1;
    int errors = 0;
    for (int rank = 0; rank < size; rank++) {
        int row[COLUMNS] = {0};
        errors += ncmpi_get_vara_int_all(file, 0, (MPI_Offset[]){rank, 0},
                                         (MPI_Offset[]){1, COLUMNS}, row) != 0;
        for (int i = 0; i < COLUMNS; i++)
            errors += row[i] != rank * COLUMNS + i;
    }
    return errors + (ncmpi_close(file) != 0);
}

int main(void)
{
    int rank;
    int size;
    start_mpi(&rank, &size);
    int errors = write_row(rank, size);
    MPI_Barrier(MPI_COMM_WORLD);
    return finish(errors + (rank == 0 ? read_rows(size) : 0));
}
