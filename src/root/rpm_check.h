#pragma once

#include "model/plan.h"

gboolean rpm_require(GError **error);

/* Fails unless each of the downloaded LockedPackages is signed by a key that its own repository
 * is pinned to, and is the package that the metadata took it for. */
gboolean rpm_check_packages(const Plan *plan, const char *cache, const GPtrArray *packages,
                            const GPtrArray *repos, GError **error);
