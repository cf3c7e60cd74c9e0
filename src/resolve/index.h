#pragma once

#include "fetch/fetch.h"
#include "model/distro.h"

/* The packages of some repositories, from their metadata. */
typedef struct Index Index;

Index *index_load(const Catalog *catalog, const Fetcher *fetcher, const Distro *distro,
                  const GPtrArray *repos, GError **error);
void index_free(Index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_free)

/* LockedPackages, sorted: those named and all that they require, without weak dependencies. */
GPtrArray *index_solve(Index *index, const GPtrArray *names, GError **error);
/* LockedPackages, sorted: the best version of each of those named, and nothing else. */
GPtrArray *index_pick(Index *index, const GPtrArray *names, GError **error);

Download repo_download(Arena *arena, const Repo *repo, const char *path, const char *sha256);
