! Each rank writes the square of its number into one file, which h5dump then reads.
program write_squares
  use hdf5
  use h5lt
  use mpi
  implicit none
  integer(hid_t) :: access, file, space, own, data
  integer(hsize_t), parameter :: one(1) = 1
  integer :: rank, ranks, status

  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)
  call h5open_f(status)
  call h5pcreate_f(H5P_FILE_ACCESS_F, access, status)
  call h5pset_fapl_mpio_f(access, MPI_COMM_WORLD, MPI_INFO_NULL, status)
  call h5fcreate_f('squares.h5', H5F_ACC_TRUNC_F, file, status, access_prp=access)
  call h5screate_simple_f(1, one*ranks, space, status)
  call h5screate_simple_f(1, one, own, status)
  call h5dcreate_f(file, 'squares', H5T_NATIVE_INTEGER, space, data, status)
  call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, one*rank, one, status)
  call h5dwrite_f(data, H5T_NATIVE_INTEGER, [(rank + 1)**2], one, status, own, space)
  call h5dclose_f(data, status)
  call h5ltset_attribute_string_f(file, 'squares', 'unit', 'apples', status)
  call h5fclose_f(file, status)
  call h5close_f(status)
  call MPI_Finalize(status)
end program write_squares
