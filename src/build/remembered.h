#pragma once

#include "build/builder.h"

/* Results of configure that the build system says depend on the root alone, kept from build to
 * build. */

/* Their file in the cache; NULL when the Unit remembers none. */
char *remembered_path(const Builder *builder, const Unit *unit, const char *source);
/* Mounts them as BUILD_RESULTS. FALSE if there are none yet. */
gboolean remembered_offer(const char *path, Sandbox *sandbox);
/* Takes them from the config.log in `source`, unless there are some already. */
gboolean remembered_keep(const char *path, const char *source, const GPtrArray *globs,
                         GError **error);
