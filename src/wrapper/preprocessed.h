#pragma once

#include <glib.h>

/* A reader of what `gcc -E` prints. Start with only `rest` set. It changes that text. */
typedef struct {
    char *rest;
    const char *line; /* never empty, and never a line marker */
    const char *file; /* that the line is from */
    long number;
    GPtrArray *headers; /* gets each file that is entered; may be NULL */
} Preprocessed;

/* FALSE at the end. */
gboolean preprocessed_next(Preprocessed *text);

/* Whether the object depends on more than the line shows. Two compiles with the same preprocessed
 * text could then give different objects. */
gboolean preprocessed_misleads(const Preprocessed *text);
