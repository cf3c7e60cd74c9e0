#pragma once

#include "plan/plan.h"

/* Where a component or a compiler is on the nodes, as Spack and EasyBuild need to know it. */

typedef struct {
    const char *version; /* as upstream writes it; NULL if it is not known */
    const char *prefix;
} Installed;

Installed installed_component(const Component *component);
/* `version` is the one in the build root. */
Installed installed_compiler(const Target *target, const Compiler *compiler, const char *version);
/* A site's compiler takes those that it lacks from the file of its name in deps/compilers. */
gboolean compiler_other_names(const Target *target, const Compiler *compiler, OtherNames *names,
                              GError **error);
