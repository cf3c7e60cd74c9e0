#pragma once

#include <glib.h>

/* A reader of what `gcc -E` prints. Start with only `rest` set. It changes that text. */
typedef struct {
    char *rest;
    const char *line; /* never empty, and never a line marker */
    const char *file; /* that the line is from */
    long number;
    gboolean is_system;
    GPtrArray *headers; /* gets each file that is entered; may be NULL */
} Preprocessed;

/* FALSE at the end. */
gboolean preprocessed_next(Preprocessed *text);

/* Whether the line could mean something else when it is compiled from the source, or in another
 * flavour. The preprocessed text then does not tell what the object will be. */
gboolean preprocessed_misleads(const Preprocessed *text);
