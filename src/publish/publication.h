#pragma once

#include "publish/ledger.h"
#include "publish/signer.h"
#include "publish/store.h"

/* A published repository that has been opened, and the change that is being prepared for it. */

typedef struct {
    const Catalog *catalog;
    const char *cache;
    const char *repo;
    const char *key; /* NULL for the repository's own */
    gboolean is_unsigned;
    const char *base_url; /* NULL keeps the present one */
    guint keep;           /* releases of each build; 0 is all */
    gint64 grace;         /* seconds for which retired files stay */
    gboolean sweeps;      /* they are removed even when nothing else changes */
    gboolean repairs;     /* nothing in the repository is taken to be intact */
    gboolean restores;    /* builds that were removed may come back */
    gboolean is_dry_run;
    gboolean is_trial; /* for verify itself, so an earlier verdict does not matter */
    /* Verifies result folders, and fails unless all pass. NULL publishes them without a verdict. */
    gboolean (*verify)(const GPtrArray *folders, gconstpointer data, GError **error);
    gconstpointer verify_data;
    gboolean takes_failed; /* even a failed verdict does not stop it */
} PublishOptions;

typedef struct {
    Arena *arena;
    const PublishOptions *options;
    Store *store;
    const Signer *signer;         /* NULL when nothing is signed */
    const char *public_key;       /* armoured; NULL for none, or when it is not known */
    const char *ledger_text;      /* as it was read, up to */
    const char *ledger_signature; /* which may be empty */
    Ledger *ledger;               /* as it will be */
    Ledger *before;               /* as it was read */
    GHashTable *was_live;         /* ledger_live_files of that */
    GHashTable *was_retired;      /* its RetiredFiles, by their paths */
    GHashTable *staged;  /* paths in the repository, and the new files in the store's `work` */
    GPtrArray *uploads;  /* those paths, in order */
    GPtrArray *to_check; /* the folders of indexes whose files are to be looked for */
    gint64 time;         /* of this change; 0 until it is needed */
    /* The outcome, as PublishedBuilds: */
    GPtrArray *added;
    GPtrArray *unchanged;
    GPtrArray *left_out;
    GPtrArray *removed;
    gboolean has_written;
} Publication;

/* `signer` may be NULL. For a change, the ledger's signature is checked against the key. */
Publication *publication_open(const PublishOptions *options, StoreAccess access,
                              const Signer *signer, GError **error);
/* Fails unless the ledger was signed by this armoured key. */
gboolean publication_check_ledger(Publication *publication, const char *public_key, GError **error);
gboolean publication_write_ledger(Publication *publication, const Ledger *ledger, GError **error);

/* Later than that of every earlier change, by a second at least. */
gint64 publication_time(Publication *publication);
/* Queues a file of the store's `work` for upload, and describes it. */
gboolean publication_stage(Publication *publication, const char *path, const char *local,
                           StoredFile *file, GError **error);
/* Likewise, adding a StoredFile to `files`. */
gboolean publication_stage_into(Publication *publication, const char *path, const char *local,
                                GPtrArray *files, GError **error);
/* Sets `local` to a copy that has the file's checksum, staged or stored; to NULL if there is none.
 */
gboolean publication_find(Publication *publication, const StoredFile *file, const char **local,
                          GError **error);
/* As publication_find, for a file that must be there. */
const char *publication_fetch(Publication *publication, const StoredFile *file, GError **error);
/* By its size; with `repairs`, by its checksum. */
gboolean publication_has(Publication *publication, const StoredFile *file, gboolean *is_there,
                         GError **error);

/* Whether the ledger, as it was read, lists a file there: in use or retired. */
gboolean publication_owns(const Publication *publication, const char *path);

/* Where clients find the repository; without a final slash. */
const char *publication_url(const Publication *publication);
