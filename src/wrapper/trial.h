#pragma once

/* A source that is given its preamble precompiled still reads that preamble again. So a trial
 * preprocesses the preamble twice in a row, and the second time must change nothing. */

#include <glib.h>

typedef struct {
    GPtrArray *headers; /* the files that the preamble reads */
    GHashTable *names;  /* as its #include lines, and those of its headers, spell them */
    GHashTable *places; /* where a name in quotes is looked for first */
    GChecksum *code;    /* of its lines, without the macros */
} Findings;

void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* What to preprocess, with -E -dDI. */
char *trial_input(const char *preamble);

/* NULL if the preamble must not be precompiled. `input` is the name of the file that was
 * preprocessed. This changes `output`. */
Findings *trial_judge(char *output, const char *input);
