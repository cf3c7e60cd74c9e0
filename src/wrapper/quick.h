#pragma once

#include "wrapper/run.h"

typedef struct {
    gboolean uses_ccache;
    gboolean precompiles; /* only GCC's C compiler does */
} Shortcuts;

/* Runs a compile through ccache, with a precompiled header, or both. FALSE if it is still to be run
 * the plain way, as it is after any error. */
gboolean quick_compile(const Program *compiler, const GPtrArray *words, Shortcuts shortcuts);

/* Whether ccache is about to compile preprocessed text that could give another object than the
 * source. That compile must fail, so that ccache keeps nothing. */
gboolean quick_is_misled(const GPtrArray *words);
