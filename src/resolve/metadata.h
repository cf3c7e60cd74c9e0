#pragma once

/* The readers of repository metadata, for resolve/ alone. */

#include "resolve/index.h"

/* libsolv has a Repo too. */
#define Repo SolvRepo
#include <solv/pool.h>
#include <solv/repo.h>
#include <solv/solvversion.h>
#undef Repo

typedef struct {
    const Fetcher *fetcher;
    const Distro *distro;
    const Repo *repo;
    const GPtrArray *keys; /* paths of the repository's pinned keys */
    const char *scratch;   /* an empty folder */
} MetadataRequest;

gboolean metadata_read_apt(const MetadataRequest *request, SolvRepo *into, GError **error);
