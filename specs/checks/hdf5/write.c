/* All ranks write their rows of one compressed dataset together. The first reads it back alone. */

#include "../verdict.h"

#include <hdf5.h>
#include <hdf5_hl.h>

enum { COLUMNS = 1000, MOST_RANKS = 64 };

static int write_row(int rank, int size)
{
    hsize_t whole[] = {(hsize_t)size, COLUMNS};
    hsize_t start[] = {(hsize_t)rank, 0};
    hsize_t count[] = {1, COLUMNS};
    int row[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        row[i] = rank * COLUMNS + i;
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    int errors = (H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL) < 0) +
                 (H5Pset_chunk(layout, 2, count) < 0) + (H5Pset_deflate(layout, 6) < 0) +
                 (H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE) < 0);
    hid_t file = H5Fcreate("rows.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t space = H5Screate_simple(2, whole, NULL);
    hid_t data = H5Dcreate2(file, "rows", H5T_NATIVE_INT, space, H5P_DEFAULT, layout, H5P_DEFAULT);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL);
    errors +=
        H5Dwrite(data, H5T_NATIVE_INT, H5Screate_simple(2, count, NULL), space, transfer, row) < 0;
    errors += H5Dget_storage_size(data) >= (hsize_t)size * sizeof row;
    errors += H5Dclose(data) < 0;
    return errors + (H5Fclose(file) < 0);
}

static int read_rows(int size)
{
    static int rows[MOST_RANKS * COLUMNS];
    hid_t file = H5Fopen("rows.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    if (size > MOST_RANKS || H5LTread_dataset_int(file, "rows", rows) < 0)
        return 1;
    int errors = H5Fclose(file) < 0;
    for (int i = 0; i < size * COLUMNS; i++)
        errors += rows[i] != i;
    return errors;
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
