/* All ranks write their rows of one variable together, through HDF5 and through PnetCDF. The first
 * reads each file back without MPI. */

#include "../verdict.h"

#include <netcdf.h>
#include <netcdf_par.h>

enum { COLUMNS = 1000 };

static int write_row(const char *path, int format, int rank, int size)
{
    size_t start[] = {(size_t)rank, 0};
    size_t count[] = {1, COLUMNS};
    int row[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        row[i] = rank * COLUMNS + i;
    int file;
    int sides[2];
    int variable;
    return nc_create_par(path, format, MPI_COMM_WORLD, MPI_INFO_NULL, &file) ||
           nc_def_dim(file, "rank", (size_t)size, &sides[0]) ||
           nc_def_dim(file, "column", COLUMNS, &sides[1]) ||
           nc_def_var(file, "rows", NC_INT, 2, sides, &variable) ||
           (format == NC_NETCDF4 && nc_def_var_deflate(file, variable, 1, 1, 6)) ||
           nc_enddef(file) || nc_var_par_access(file, variable, NC_COLLECTIVE) ||
           nc_put_vara_int(file, variable, start, count, row) || nc_close(file);
}

static int read_rows(const char *path, int size)
{
    int file;
    if (nc_open(path, NC_NOWRITE, &file))
        return 1;
    int errors = 0;
    for (int rank = 0; rank < size; rank++) {
        int row[COLUMNS] = {0};
        errors +=
            nc_get_vara_int(file, 0, (size_t[]){(size_t)rank, 0}, (size_t[]){1, COLUMNS}, row) != 0;
        for (int i = 0; i < COLUMNS; i++)
            errors += row[i] != rank * COLUMNS + i;
    }
    return errors + (nc_close(file) != 0);
}

int main(void)
{
    int rank;
    int size;
    start_mpi(&rank, &size);
    int errors = write_row("hdf5.nc", NC_NETCDF4, rank, size);
    errors += write_row("classic.nc", NC_64BIT_DATA, rank, size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        errors += read_rows("hdf5.nc", size) + read_rows("classic.nc", size);
    return finish(errors);
}
