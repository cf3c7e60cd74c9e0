#pragma once

#include "build/graph.h"
#include "build/workdir.h"
#include "plan/component.h"

/* What the steps of one cell share. */
typedef struct {
    Arena *arena;
    WorkdirLabel label;
    const GPtrArray *roots;
    const char *cache;
    Jobserver *jobserver;
    gboolean may_use_ccache;
    gboolean trusts_sources; /* see cache_trust */
    const char *scratch;     /* where steps work, from workdir_scratch; NULL for the cache */
} Builder;

const Root *builder_root(const Builder *builder, const Component *component);
/* A Step that has its key from its inputs, and as yet nothing to do. `component` may be NULL. */
Step *builder_new_step(const Builder *builder, const Component *component, const char *kind,
                       const char *name, Json *inputs);
Workdir *builder_open_workdir(const Builder *builder, const Component *component, const char *step,
                              GError **error);
