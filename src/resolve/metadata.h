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

/* One of libsolv's readers: 0 on success. */
typedef int (*MetadataParser)(SolvRepo *into, FILE *file);

/* Fetches a file of the repository by its checksum; its name says how it is compressed. */
gboolean metadata_parse(const MetadataRequest *request, const char *path, const char *sha256,
                        MetadataParser parse, SolvRepo *into, GError **error);

gboolean metadata_read_apt(const MetadataRequest *request, SolvRepo *into, GError **error);
gboolean metadata_read_rpm(const MetadataRequest *request, SolvRepo *into, GError **error);
/* Adds every file's name to what metadata_read_rpm has read. Needs no keys and no scratch. */
gboolean metadata_read_rpm_files(const MetadataRequest *request, SolvRepo *into, GError **error);
