#pragma once

#include <glib.h>

/* A command that compiles one C or C++ file to an object, and does nothing else. */
typedef struct {
    const char *source;
    const char *object;       /* may be NULL */
    const char *dependencies; /* the file that -MD or -MMD writes; may be NULL */
    GPtrArray *flags;         /* without those that name this compile's files */
    gboolean may_precompile;
} Compile;

/* NULL for any other command. The result points into `words`. */
Compile *compile_read(const GPtrArray *words);
void compile_free(Compile *compile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compile, compile_free)

/* `globs` ends with NULL. */
gboolean word_matches(const char *word, const char *const *globs);
