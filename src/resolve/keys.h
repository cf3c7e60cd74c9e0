#pragma once

#include "fetch/fetch.h"
#include "model/distro.h"

/* Owners prolong their keys, so one from a URL is fetched anew whenever the metadata is. */
typedef enum { KEYS_FRESH, KEYS_CACHED } KeysAge;

/* The paths of the keys that a repository is pinned to: at least one. */
GPtrArray *repo_keys(const Catalog *catalog, const Fetcher *fetcher, const Repo *repo, KeysAge age,
                     GError **error);
