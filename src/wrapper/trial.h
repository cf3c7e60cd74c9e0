#pragma once

/* A source that is given its preamble precompiled still reads that preamble again. So a trial
 * preprocesses the preamble twice in a row, and the second time must change nothing. */

#include <glib.h>

/* What to preprocess, with -E -dD. */
char *trial_input(const char *preamble);

/* The headers that the preamble reads; NULL if it must not be precompiled. `input` is the name of
 * the file that was preprocessed. `code` gets the preamble's lines, without the macros. This
 * changes `output`. */
GPtrArray *trial_judge(char *output, const char *input, GChecksum *code);
