#pragma once

#include "base/schema.h"
#include "model/catalog.h"

/* What a source tree shows of the recipe that it needs. */
typedef struct {
    const char *system;       /* NULL when none is recognised */
    const char *license;      /* likewise */
    const GPtrArray *prepare; /* one command; may be empty */
    GPtrArray *needs;
    GPtrArray *uses;
    GPtrArray *conditional; /* Pairs: a condition, and the needs under it */
} Guess;

/* Of deps/common/guesses.yaml. */
extern const Schema guesses_schema;

const Guess *guess_recipe(const Catalog *catalog, const char *tree, GError **error);
