/* Solves a dense system whose columns are dealt out to the ranks, and checks the known answer. */

#include "../verdict.h"

/* ScaLAPACK has no header. Its users call the BLAS too. */
double dnrm2_(const int *n, const double *x, const int *stride);
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void descinit_(int *layout, const int *rows, const int *columns, const int *block_rows,
               const int *block_columns, const int *first_row, const int *first_column,
               const int *context, const int *stride, int *info);
void pdgesv_(const int *n, const int *count, double *a, const int *a_row, const int *a_column,
             const int *a_layout, int *pivots, double *b, const int *b_row, const int *b_column,
             const int *b_layout, int *info);

enum { N = 120, BLOCK = 8 };

static double columns[N][N];

/* The largest entries are off the diagonal, so rows have to be swapped. */
static double entry(int row, int column)
{
    return row + column == N - 1 ? 3 * N : (row * 5 + column * 3) % 4 - 2;
}

int main(void)
{
    static const int n = N, block = BLOCK, zero = 0, one = 1;
    int rank;
    int size;
    int context;
    start_mpi(&rank, &size);
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", 1, size);
    double x[N] = {0};
    int own = 0;
    for (int column = 0; column < N; column++) {
        for (int row = 0; row < N; row++) {
            columns[own][row] = entry(row, column);
            x[row] += entry(row, column) * (column + 1);
        }
        own += column / BLOCK % size == rank;
    }
    int a_layout[9];
    int x_layout[9];
    int pivots[N + BLOCK];
    int info;
    descinit_(a_layout, &n, &n, &block, &block, &zero, &zero, &context, &n, &info);
    descinit_(x_layout, &n, &one, &block, &block, &zero, &zero, &context, &n, &info);
    pdgesv_(&n, &one, *columns, &one, &one, a_layout, pivots, x, &one, &one, x_layout, &info);
    for (int row = 0; row < N; row++)
        x[row] -= row + 1;
    return finish(info != 0 || (rank == 0 && !(dnrm2_(&n, x, &one) < 1e-9)));
}
