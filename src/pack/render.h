#pragma once

#include "audit/staged.h"
#include "base/escape.h"

/* Fills in the file of that name in templates/. */
const char *render_template(const Plan *plan, const char *name, Json *values, Escape escape,
                            GError **error);
/* A plain file for a package. */
StagedFile *generated_file(Arena *arena, const char *name, const char *text);
