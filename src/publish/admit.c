#include "publish/admit.h"

#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "publish/conflict.h"
#include "publish/foreign.h"
#include "publish/records.h"

/* A package whose file the repository lacks. */
typedef struct {
    PublishedPackage *published;
    const IncomingPackage *incoming;
    const PublishedPackage *known; /* as it was published before; may be NULL */
    const char *copy;
} NewPackage;

typedef struct {
    Publication *publication;
    GPtrArray *new_packages;
    GHashTable *seen_paths;  /* of the incoming packages so far */
    GHashTable *seen_builds; /* their ids */
    GHashTable *lines;       /* as conflict_check takes them */
    GHashTable *builds;      /* the ledger's, by their ids */
} Admission;

static void add_line(const Admission *admission, const PublishedPackage *package)
{
    g_hash_table_insert(admission->lines,
                        (gpointer)arena_take(admission->publication->arena, package_line(package)),
                        (gpointer)package);
}

static gboolean add_package(const Admission *admission, const IncomingPackage *incoming,
                            GError **error)
{
    Publication *publication = admission->publication;
    Arena *arena = publication->arena;
    const char *path = incoming->published.file.path;
    const PublishedPackage *known = ledger_package(publication->before, path);
    /* A signed file is kept for as long as it is there, since its checksum is in clients' caches.
     */
    gboolean is_there = !g_hash_table_add(admission->seen_paths, (gpointer)path);
    if (known && !is_there && publication_owns(publication, path) &&
        !publication_has(publication, &known->file, &is_there, error))
        return FALSE;
    if (is_there)
        return TRUE;
    if (g_hash_table_contains(publication->was_live, path))
        event_note_once("%s is missing or damaged, and is published again", path);
    NewPackage *item = arena_new0(arena, NewPackage);
    *item = (NewPackage){ledger_set_package(arena, publication->ledger, &incoming->published),
                         incoming, known, NULL};
    /* A newer subkey cannot sign as of the old time. */
    gboolean can_repeat =
        known && known->signed_at && publication->signer &&
        known->signed_at >= publication->signer->made_at &&
        text_is(publication->ledger->signing_key, publication->before->signing_key);
    if (publication->signer)
        item->published->signed_at = can_repeat ? known->signed_at : publication->signer->time;
    add_line(admission, item->published);
    g_ptr_array_add(admission->new_packages, item);
    return TRUE;
}

static gboolean add_build(const Admission *admission, Incoming *incoming, GError **error)
{
    Publication *publication = admission->publication;
    gpointer id = (gpointer)arena_take(publication->arena, build_id(incoming->build));
    PublishedBuild *same = g_hash_table_lookup(admission->builds, id);
    gboolean is_first = g_hash_table_add(admission->seen_builds, id);
    if (!conflict_check(publication->ledger, admission->lines, same, publication->store->location,
                        incoming, error))
        return FALSE;
    FOR_EACH (const IncomingPackage, package, incoming->packages)
        if (!add_package(admission, package, error))
            return FALSE;
    g_autofree char *folder = build_index_folder(incoming->build);
    strings_add_once(publication->to_check, folder);
    if (same) {
        /* The same packages, from a build that knows more of what nodes must switch on. */
        if (incoming->build->disabled_repos->len > same->disabled_repos->len) {
            same->disabled_repos = incoming->build->disabled_repos;
            publication_time(publication);
        }
        incoming->build = same;
        if (is_first)
            g_ptr_array_add(publication->unchanged, same);
        return TRUE;
    }
    incoming->build->time = publication_time(publication);
    g_ptr_array_add(publication->ledger->builds, incoming->build);
    g_ptr_array_add(publication->added, incoming->build);
    g_hash_table_insert(admission->builds, id, incoming->build);
    return TRUE;
}

/* Signs those whose time is `time`. */
static gboolean sign_together(Publication *publication, const GPtrArray *new_packages, gint64 time,
                              GError **error)
{
    g_autoptr(GPtrArray) rpms = strings_new();
    FOR_EACH (NewPackage, item, new_packages) {
        if (item->published->signed_at != time)
            continue;
        item->copy = incoming_copy(publication->arena, item->incoming,
                                   store_new_path(publication->store), error);
        if (!item->copy)
            return FALSE;
        if (g_str_has_suffix(item->copy, ".rpm"))
            strings_add(rpms, item->copy, NULL);
    }
    return !publication->signer ||
           signer_sign_rpms(publication->signer, rpms, time, publication->store->work, error);
}

static gboolean sign_new_packages(Publication *publication, const GPtrArray *new_packages,
                                  GError **error)
{
    FOR_EACH (const NewPackage, item, new_packages) {
        StoredFile *file = &item->published->file;
        if ((!item->copy &&
             !sign_together(publication, new_packages, item->published->signed_at, error)) ||
            !publication_stage(publication, file->path, item->copy, file, error))
            return FALSE;
        if (item->known && !text_is(item->known->file.sha256, file->sha256))
            event_note("%s is published again with other bytes, because the signing key or the "
                       "host's tools differ; nodes must refresh before they fetch it",
                       file->path);
    }
    return TRUE;
}

/* A dry run stages no packages, so commit does not see their places. */
static gboolean check_places(Publication *publication, const GPtrArray *new_packages,
                             GError **error)
{
    gboolean is_there = FALSE;
    FOR_EACH (const NewPackage, item, new_packages) {
        const StoredFile *file = item->known ? &item->known->file : &item->published->file;
        if (!foreign_check_file(publication, file, &is_there, error))
            return FALSE;
    }
    return TRUE;
}

gboolean admit_all(Publication *publication, const GPtrArray *all, GError **error)
{
    Arena *arena = publication->arena;
    GPtrArray *new_packages = arena_list(arena);
    const Admission admission = {publication,      new_packages,     arena_map(arena),
                                 arena_map(arena), arena_map(arena), arena_map(arena)};
    FOR_EACH (const PublishedPackage, package, publication->ledger->packages)
        add_line(&admission, package);
    FOR_EACH (PublishedBuild, build, publication->ledger->builds)
        g_hash_table_insert(admission.builds, (gpointer)arena_take(arena, build_id(build)), build);
    FOR_EACH (Incoming, incoming, all)
        if (!add_build(&admission, incoming, error))
            return FALSE;
    ledger_sort_builds(publication->ledger);
    if (!conflict_check_installable(publication->ledger, publication->store->location,
                                    publication->added, error))
        return FALSE;
    if (publication->options->is_dry_run ? !check_places(publication, new_packages, error)
                                         : !sign_new_packages(publication, new_packages, error))
        return FALSE;
    FOR_EACH (const Incoming, incoming, all)
        if (!records_stage(publication, incoming, error))
            return FALSE;
    return TRUE;
}
