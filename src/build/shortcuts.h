#pragma once

#include "base/digest.h"
#include "build/builder.h"
#include "build/workdir.h"

/* What makes one Unit's build quicker and leaves its result as it is: precompiled headers, ccache,
 * the short ways through automake and libtool, and configure's remembered results. */
typedef struct Shortcuts Shortcuts;

Shortcuts *shortcuts_open(const Builder *builder, const Unit *unit, Workdir *workdir,
                          const char *source, GError **error);
void shortcuts_free(Shortcuts *shortcuts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shortcuts, shortcuts_free)

gboolean shortcuts_start_pass(const Shortcuts *shortcuts, GError **error);
/* Readies the source for a command of that Phase, and adds to its words and variables. */
gboolean shortcuts_apply(Shortcuts *shortcuts, Phase phase, GPtrArray *argv, GPtrArray *env,
                         GError **error);

/* What is remembered is in the key all the same: a wrong result must not outlive its fix. */
void shortcuts_add_inputs(const Unit *unit, Digest *digest);
/* Keeps configure's results for later builds. Only for a step that has succeeded. */
gboolean shortcuts_remember(const Shortcuts *shortcuts, GError **error);
