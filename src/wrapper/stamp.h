#pragma once

/* A precompiled header is stale once the build changes one of its headers, or writes a new header
 * that #include would find first. A stamp shows both. */

#include "wrapper/trial.h"

/* The stamp in the first line, and then the paths that it covers. */
char *stamp_make(const Findings *findings, const GPtrArray *flags);

gboolean stamp_is_current(const char *stamp);
