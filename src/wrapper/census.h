#pragma once

/* How many of the sources near a compile start with the same lines. This tells what is worth
 * precompiling, and gives the same answer in every flavour. */

#include "wrapper/preamble.h"

/* The keys of those sources' Preambles, a line each. It is taken once, and kept in `folder`. */
char *census_take(const char *source, const char *folder);

guint census_count(const char *census, const Preamble *preamble);
