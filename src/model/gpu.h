#pragma once

#include "base/schema.h"
#include "model/catalog.h"

/* A kind of GPU SDK, whatever the distro. */
typedef struct {
    const char *name;
    const char *summary;
    GPtrArray *libraries;     /* globs over the sonames that only -gpu packages may need */
    GPtrArray *drivers;       /* those of them that never become a package dependency */
    GPtrArray *expect;        /* files that an SDK must have; none: it cannot be built with */
    GPtrArray *version_files; /* Pairs: a file, and a regex for each piece of the version */
    const char *runtime;      /* where nodes usually have it */
} Gpu;

GPtrArray *gpus_load_all(const Catalog *catalog, GError **error);
/* The Gpu that a soname belongs to, or NULL. */
const Gpu *gpus_find_library(const GPtrArray *gpus, const char *soname);

/* `source` says where the folder came from, for the message. */
gboolean gpu_check_sdk(const Gpu *gpu, const char *folder, const char *source, GError **error);
char *gpu_read_version(const Gpu *gpu, const char *folder, GError **error);
