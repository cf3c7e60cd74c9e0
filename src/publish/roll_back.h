#pragma once

#include "publish/ledger.h"

/* Which packages take a node back to an earlier release. */

/* The ledger's PublishedPackages that have a later release, as a set. Removed releases count,
 * because nodes may still have them. */
GHashTable *roll_back_find_superseded(Arena *arena, const Ledger *ledger);

/* The superseded PublishedPackages of `build`, and of the matching releases of other stacks that
 * share one of them. Without those, apt would remove the other stacks from the node. */
GPtrArray *roll_back_packages(const Ledger *ledger, GHashTable *superseded,
                              const PublishedBuild *build);
