/* Splits two cliques that one edge joins, with each rank holding some vertices of both. The best
 * split cuts only that edge. */

#include "../verdict.h"

#include <ptscotch.h>
#include <stdint.h>

enum { OWN = 20, MOST_RANKS = 16 };

int main(void)
{
    int rank;
    int size;
    start_mpi(&rank, &size);
    if (size > MOST_RANKS)
        return finish(1);
    SCOTCH_Num starts[OWN + 1] = {0};
    SCOTCH_Num neighbours[OWN * OWN * MOST_RANKS];
    for (SCOTCH_Num own = 0; own < OWN; own++) {
        SCOTCH_Num i = rank * OWN + own;
        starts[own + 1] = starts[own];
        for (SCOTCH_Num j = 0; j < size * OWN; j++)
            if ((i != j && i % 2 == j % 2) || i + j == 1)
                neighbours[starts[own + 1]++] = j;
    }
    SCOTCH_Dgraph graph;
    SCOTCH_Strat strategy;
    SCOTCH_Num parts[OWN] = {0};
    int errors = SCOTCH_dgraphInit(&graph, MPI_COMM_WORLD) || SCOTCH_stratInit(&strategy) ||
                 SCOTCH_dgraphBuild(&graph, 0, OWN, OWN, starts, NULL, NULL, NULL, starts[OWN],
                                    starts[OWN], neighbours, NULL, NULL) ||
                 SCOTCH_dgraphCheck(&graph) || SCOTCH_dgraphPart(&graph, 2, &strategy, parts);
    int first = (int)parts[0];
    MPI_Bcast(&first, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (SCOTCH_Num own = 0; own < OWN; own++)
        errors += parts[own] != (first + own) % 2;
    return finish(errors);
}
