#pragma once

#include "build/jobserver.h"
#include "root/root.h"

typedef struct {
    Plan *plan;
    const Root *root;
    const char *cache;
    Jobserver *jobserver;
} Builder;

/* Adds a Download for each source that the user did not bring. */
void build_add_downloads(const Plan *plan, GPtrArray *downloads);

/* Builds what the cache lacks, and sets each Unit's key, tree and log. */
gboolean build_all(const Builder *builder, GError **error);
