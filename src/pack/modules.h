#pragma once

#include "audit/staged.h"

/* These add StagedFiles to `files`. */

/* A component's Tcl and Lua module files and its env.sh, all from one description. */
gboolean modules_add_files(const Staged *staged, const Component *component, GPtrArray *files,
                           GError **error);
/* The profile.d scripts that make the module folder known. */
gboolean modules_add_profiles(const Plan *plan, const char *package, GPtrArray *files,
                              GError **error);
