#pragma once

#include "base/arena.h"

/* conda-forge, through micromamba and by channel name, so the user's mirror settings apply. */

gboolean conda_require(GError **error);

/* Appends the LockedPackages that `specs` need, marked with `role`. */
gboolean conda_solve(Arena *arena, const char *cache, const GPtrArray *specs, const char *role,
                     GPtrArray *packages, GError **error);

typedef struct {
    const char *cache;
    const GPtrArray *packages;
    const char *role; /* which of them */
    const char *folder;
    const char *seen_as; /* where the folder will be in the sandbox */
    const char *log;
} CondaInstall;

gboolean conda_install(const CondaInstall *install, GError **error);
