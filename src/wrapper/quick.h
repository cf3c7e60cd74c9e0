#pragma once

#include "wrapper/run.h"

typedef struct {
    gboolean uses_ccache;
    gboolean precompiles; /* only GCC's C compiler does */
} Shortcuts;

/* Runs a compile through ccache, with a precompiled header, or both. FALSE if it is still to be run
 * the plain way, as it is after any error. */
gboolean quick_compile(const Program *compiler, const GPtrArray *words, Shortcuts shortcuts);

/* Whether this is the preprocessor's run for ccache, which quick_preprocess must do. */
gboolean quick_is_for_ccache(const GPtrArray *words);

/* Fails if the text would mislead ccache, which then compiles the source and keeps nothing. */
gboolean quick_preprocess(const Program *compiler, const GPtrArray *words);
