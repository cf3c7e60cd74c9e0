#pragma once

#include <glib.h>

/* As a shell has it. */
enum { CANNOT_RUN = 127 };

typedef struct {
    const char *path;
    const char *name; /* GCC finds its other files by the name that it is called with */
} Program;

/* Returns only if that fails, with CANNOT_RUN. */
int program_become(const Program *program, const GPtrArray *words);

/* TRUE if it succeeds. The pointers may be NULL. Messages that nobody takes are dropped. */
gboolean program_run(const Program *program, const GPtrArray *words, char **output,
                     char **messages);

/* Whether the environment has a value for it. */
gboolean is_set(const char *variable);
