#pragma once

#include "build/builder.h"

/* Where this host has ccache, mounts it in the sandbox with a store for the Unit. `env` gets the
 * variables that make the wrapper program use it. The root needs none of its own. */
gboolean ccache_lend(const Builder *builder, const Unit *unit, Sandbox *sandbox, GPtrArray *env,
                     GError **error);
