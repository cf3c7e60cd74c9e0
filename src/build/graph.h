#pragma once

#include "base/arena.h"
#include "base/cache.h"
#include "build/jobserver.h"

/* A piece of work whose result is a cache entry. */
typedef struct {
    CacheSlot slot;
    GPtrArray *after; /* Steps */
    CacheFill fill;
    gpointer data;
} Step;

/* Runs each missing step as soon as those before it are done and the jobserver has a slot. After
 * a failure no step starts, but those that are running finish, so their work is kept. */
gboolean graph_run(const GPtrArray *steps, Jobserver *jobserver, GError **error);

const char *step_path(Arena *arena, const Step *step, const char *file);
