#include "publish/publish.h"

#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "publish/admit.h"
#include "publish/commit.h"
#include "publish/conflict.h"
#include "publish/gate.h"
#include "publish/roll_back.h"

#include <string.h>

static gboolean is_named_by(const PublishedBuild *build, const char *pattern)
{
    g_auto(GStrv) sides = g_strsplit(pattern, "@", 2);
    g_autofree char *short_path = g_strjoin("/", build->distro, build->name, NULL);
    g_autofree char *long_path = g_strjoin("/", build->distro, build->arch, build->name, NULL);
    return sides[0] && (!sides[1] || text_is(sides[1], build->release)) &&
           (text_is(sides[0], build->name) || text_is(sides[0], short_path) ||
            text_is(sides[0], long_path));
}

static gboolean is_named(const PublishedBuild *build, const GPtrArray *patterns)
{
    FOR_EACH (const char, pattern, patterns)
        if (is_named_by(build, pattern))
            return TRUE;
    return patterns->len == 0;
}

static gboolean is_in_lines(const PublishedBuild *build, GHashTable *lines)
{
    g_autofree char *line = build_line(build);
    return g_hash_table_contains(lines, line);
}

/* Keeps the `keep` newest releases of what the patterns name; without patterns, of the `lines`. */
static void drop_builds(Publication *publication, const GPtrArray *patterns, GHashTable *lines,
                        guint keep)
{
    Ledger *ledger = publication->ledger;
    ledger_sort_builds(ledger);
    GPtrArray *kept = arena_list(publication->arena);
    const PublishedBuild *previous = NULL;
    guint newer = 0;
    FOR_EACH (PublishedBuild, build, ledger->builds) {
        newer = build_is_same_line(build, previous) ? newer + 1 : 0;
        previous = build;
        gboolean goes =
            newer >= keep && (patterns ? is_named(build, patterns) : is_in_lines(build, lines));
        g_ptr_array_add(goes ? publication->removed : kept, build);
    }
    ledger->builds = kept;
}

static int compare_releases(gconstpointer left, gconstpointer right)
{
    return version_compare(*(const char *const *)right, *(const char *const *)left);
}

static GPtrArray *releases_of(GHashTable *lines, const PublishedBuild *build)
{
    g_autofree char *line = build_line(build);
    return g_hash_table_lookup(lines, line);
}

/* For the build_line of each incoming build: its releases, published or incoming, newest first. */
static GHashTable *find_releases(const Publication *publication, const GPtrArray *all)
{
    GHashTable *lines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) builds = g_ptr_array_new();
    FOR_EACH (const Incoming, incoming, all) {
        g_hash_table_insert(lines, build_line(incoming->build), g_ptr_array_new());
        g_ptr_array_add(builds, incoming->build);
    }
    FOR_EACH (PublishedBuild, build, publication->ledger->builds)
        g_ptr_array_add(builds, build);
    FOR_EACH (const PublishedBuild, build, builds)
        if (is_in_lines(build, lines) && g_hash_table_add(seen, build_id(build)))
            g_ptr_array_add(releases_of(lines, build), (gpointer)build->release);
    g_autoptr(GList) lists = g_hash_table_get_values(lines);
    for (const GList *item = lists; item; item = item->next)
        g_ptr_array_sort(item->data, compare_releases);
    return lines;
}

static gboolean was_published(const Ledger *ledger, const Incoming *incoming)
{
    FOR_EACH (const IncomingPackage, item, incoming->packages) {
        const PublishedPackage *known = ledger_package(ledger, item->published.file.path);
        if (!known || !text_is(known->content, item->published.content))
            return FALSE;
    }
    return TRUE;
}

/* By `repo remove`, and not by --keep, which takes neither the latest release nor a middle one. */
static gboolean was_withdrawn(const Ledger *ledger, GHashTable *superseded,
                              const Incoming *incoming)
{
    gboolean has_earlier = FALSE;
    FOR_EACH (const PublishedBuild, build, ledger->builds) {
        if (!build_is_same_line(build, incoming->build))
            continue;
        if (text_is(build->release, incoming->build->release))
            return FALSE;
        has_earlier |= version_compare(build->release, incoming->build->release) < 0;
    }
    gboolean was_latest = FALSE;
    FOR_EACH (const IncomingPackage, item, incoming->packages)
        if (text_is(item->published.name, incoming->build->package))
            was_latest = !g_hash_table_contains(superseded,
                                                ledger_package(ledger, item->published.file.path));
    return (has_earlier || was_latest) && was_published(ledger, incoming);
}

/* A withdrawn build's result folder is still in --out, where the next pattern finds it. Nodes that
 * were rolled back would upgrade to it again. */
static const GPtrArray *without_withdrawn(const Publication *publication, const GPtrArray *all)
{
    GHashTable *superseded = roll_back_find_superseded(publication->arena, publication->before);
    GPtrArray *kept = arena_list(publication->arena);
    FOR_EACH (Incoming, incoming, all) {
        if (!was_withdrawn(publication->before, superseded, incoming)) {
            g_ptr_array_add(kept, incoming);
            continue;
        }
        g_ptr_array_add(publication->left_out, incoming->build);
        event_note_once("%s is left out: release %s was removed from the repository. To publish it "
                        "again, add --restore",
                        incoming->folder, incoming->build->release);
    }
    return kept;
}

/* New contents below the newest release are misnumbered, unless the command names that one too. */
static gboolean check_superseded(const Publication *publication, GHashTable *lines,
                                 const GPtrArray *all, GError **error)
{
    g_autoptr(GHashTable) led = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Incoming, incoming, all) {
        GPtrArray *releases = releases_of(lines, incoming->build);
        if (text_is(list_item(releases, 0), incoming->build->release))
            g_hash_table_add(led, releases);
    }
    FOR_EACH (const Incoming, incoming, all) {
        const GPtrArray *releases = releases_of(lines, incoming->build);
        const char *newest = list_item(releases, 0);
        if (!g_hash_table_contains(led, releases) && !was_published(publication->before, incoming))
            return conflict_refuse_superseded(incoming, newest, publication->store->location,
                                              error);
        if (!text_is(newest, incoming->build->release))
            event_note_once("%s is release %s, and nodes get the newer %s", incoming->folder,
                            incoming->build->release, newest);
    }
    return TRUE;
}

/* Copies, since admitting changes them; without those that --keep would remove at once. */
static GPtrArray *worth_keeping(const Publication *publication, GHashTable *lines,
                                const GPtrArray *all)
{
    guint keep = publication->options->keep;
    GPtrArray *kept = arena_list(publication->arena);
    FOR_EACH (const Incoming, incoming, all) {
        const char *oldest = keep ? list_item(releases_of(lines, incoming->build), keep - 1) : NULL;
        if (oldest && version_compare(oldest, incoming->build->release) > 0) {
            event_note_once("%s is left out: --keep %u keeps only newer releases", incoming->folder,
                            keep);
            g_ptr_array_add(publication->left_out, incoming->build);
            continue;
        }
        Incoming *copy = arena_new0(publication->arena, Incoming);
        *copy = *incoming;
        copy->build = arena_new0(publication->arena, PublishedBuild);
        *copy->build = *incoming->build;
        g_ptr_array_add(kept, copy);
    }
    return kept;
}

static gboolean open_key(const PublishOptions *options, const Signer **signer, GError **error)
{
    *signer = options->key ? signer_open(options->catalog->arena, options->key, error) : NULL;
    return *signer || !options->key;
}

static Publication *add_all(const PublishOptions *options, const Signer *signer,
                            const GPtrArray *all, GError **error)
{
    Publication *publication = publication_open(options, STORE_CREATE, signer, error);
    if (!publication || !incoming_check_key(all, publication->signer, options->catalog, error))
        return NULL;
    const GPtrArray *wanted = options->restores ? all : without_withdrawn(publication, all);
    g_autoptr(GHashTable) lines = find_releases(publication, wanted);
    if (!admit_all(publication, worth_keeping(publication, lines, wanted), error) ||
        !check_superseded(publication, lines, wanted, error))
        return NULL;
    drop_builds(publication, NULL, lines, options->keep ? options->keep : G_MAXUINT);
    return commit(publication, error) ? publication : NULL;
}

/* A dry run first shows what is new, and what would be refused anyway. It takes no lock, so other
 * publishers do not wait for the verify. */
static gboolean verify_new(const PublishOptions *options, const Signer *signer,
                           const GPtrArray *all, const GPtrArray *unverified, GError **error)
{
    PublishOptions dry = *options;
    dry.is_dry_run = TRUE;
    const Publication *trial = add_all(&dry, signer, all, error);
    if (!trial)
        return FALSE;
    g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const PublishedBuild, build, trial->added)
        g_hash_table_add(added, build_id(build));
    return gate_verify(options, unverified, added, error);
}

Publication *publish_results(const PublishOptions *options, const GPtrArray *results,
                             GError **error)
{
    const GPtrArray *all = incoming_read_all(options->catalog->arena, results, error);
    const GPtrArray *unverified = all ? gate_check(options, all, error) : NULL;
    const Signer *signer = NULL;
    /* A key that is named is checked before a folder is made. */
    if (!unverified || !open_key(options, &signer, error) ||
        !incoming_check_key(all, signer, options->catalog, error) ||
        (unverified->len && !verify_new(options, signer, all, unverified, error)))
        return NULL;
    /* A signer has the time at which it was opened, and a verify takes long. */
    if (unverified->len && !open_key(options, &signer, error))
        return NULL;
    return add_all(options, signer, all, error);
}

static gboolean check_pattern(const Publication *publication, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) known = strings_new();
    FOR_EACH (const PublishedBuild, build, publication->ledger->builds) {
        if (is_named_by(build, pattern))
            return TRUE;
        g_ptr_array_add(known, build_id(build));
    }
    g_autofree char *advice = text_suggest(pattern, known);
    return fail(error, ERROR_INPUT, "%s has no build '%s'\n%s%sSee: hpcpkg repo list --repo %s",
                publication->store->location, pattern, advice, *advice ? "\n" : "",
                publication->store->location);
}

Publication *publish_removal(const PublishOptions *options, const GPtrArray *patterns,
                             GError **error)
{
    const Signer *signer = NULL;
    Publication *publication = open_key(options, &signer, error)
                                   ? publication_open(options, STORE_CHANGE, signer, error)
                                   : NULL;
    if (!publication)
        return NULL;
    FOR_EACH (const char, pattern, patterns) {
        if (check_pattern(publication, pattern, NULL))
            continue;
        /* A removal that was cut off has left the ledger, but clients may still be offered it. */
        if (commit(publication, error))
            check_pattern(publication, pattern, error);
        return NULL;
    }
    if (patterns->len || options->keep)
        drop_builds(publication, patterns, NULL, options->keep);
    return conflict_check_removal(publication->ledger, publication->removed, error) &&
                   commit(publication, error)
               ? publication
               : NULL;
}
