#pragma once

#include "wrapper/compile.h"

/* One of the root's GCC programs. It finds its other files by the name that it is called with. */
typedef struct {
    const char *program;
    const char *name;
} Gcc;

/* Runs the compile with its preamble precompiled, once several compiles have had the same one.
 * FALSE if the compile is still to be run the plain way, as it is after any error. */
gboolean precompile_run(const Gcc *gcc, const Compile *compile, const GPtrArray *words,
                        const char *folder);
