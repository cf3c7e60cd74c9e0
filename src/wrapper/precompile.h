#pragma once

#include "wrapper/compile.h"
#include "wrapper/run.h"

/* A compile's preamble, precompiled. */
typedef struct Precompiled Precompiled;

/* Waits until it is ready. NULL if precompiling would not pay, or could change the object. */
Precompiled *precompiled_find(const Program *gcc, const Compile *compile, const char *folder);
void precompiled_free(Precompiled *precompiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Precompiled, precompiled_free)

/* What to give to -include. */
const char *precompiled_header(const Precompiled *precompiled);

/* GCC leaves the precompiled headers out of that file, and make would miss a change to one. */
gboolean precompiled_add_dependencies(const Precompiled *precompiled, const char *path);

/* No later compile gets it. */
void precompiled_give_up(const Precompiled *precompiled);
