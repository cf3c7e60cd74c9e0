#pragma once

#include <glib.h>

/* The directives at the top of a C file, up to one of its #include lines. */
typedef struct {
    char *text;        /* without comments */
    gboolean is_local; /* it includes a file from the source's own folder */
    char *key;         /* of the text, and of that folder if it is local */
} Preamble;

/* All of the file's Preambles, the shortest first. */
GPtrArray *preambles_read(const char *source);
