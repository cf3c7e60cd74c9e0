#include "publish/conflict.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"

#define BUILD_AGAIN "build it again with --repo %s, and with no lock and no release given."

/* A stack's packages have no prefix, but 74ece58 recorded that of their top component, which has
 * moved since if it is built over an MPI. */
static gboolean is_built_alike(const PublishedPackage *published, const Incoming *incoming,
                               const PublishedPackage *package)
{
    if (text_is(published->built_with, package->built_with))
        return TRUE;
    if (!package->built_with || !published->built_with)
        return FALSE;
    g_autofree char *whole = basis_describe_in_full(incoming->basis, package->component);
    g_auto(GStrv) parts = g_strsplit(published->built_with, ", " BUILT_WITH_PREFIX, 2);
    return text_is(package->component ? published->built_with : parts[0], whole);
}

static const PublishedPackage *find_release(GHashTable *lines, const PublishedPackage *package)
{
    g_autofree char *line = package_line(package);
    return g_hash_table_lookup(lines, line);
}

/* A hash of many dependencies does not show which one has changed. */
static char *name_new_dependencies(GHashTable *lines, const Incoming *incoming,
                                   const PublishedPackage *package)
{
    const ReportPackage *listed = list_find(incoming->report->packages, package->name);
    GString *text = g_string_new(NULL);
    FOR_EACH (const IncomingPackage, item, incoming->packages)
        if (item->published.built_with && strings_contain(listed->requires, item->published.name) &&
            !find_release(lines, &item->published))
            g_string_append_printf(text, "  it now requires %s\n", item->published.name);
    return g_string_free(text, FALSE);
}

/* One release stands for all, removed ones too: each was compared with those before it. */
static gboolean check_built_with(GHashTable *lines, const Incoming *incoming,
                                 const PublishedPackage *package, GError **error)
{
    const PublishedPackage *other = find_release(lines, package);
    if (!other || is_built_alike(other, incoming, package))
        return TRUE;
    g_autofree char *news = name_new_dependencies(lines, incoming, package);
    return fail(error, ERROR_STEP,
                "%s for %s is already published, with other dependencies or another prefix\n"
                "  published: %s\n  %s: %s\n%s"
                "An update would change it under running jobs. Build it with --variant TAG, "
                "which gives it names and paths of its own.",
                package->name, incoming->build->distro, other->built_with, incoming->folder,
                package->built_with, news);
}

static const char *find_missing(const GPtrArray *paths, const GPtrArray *others)
{
    g_autoptr(GHashTable) set = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (char, path, others)
        g_hash_table_add(set, path);
    FOR_EACH (const char, path, paths)
        if (!g_hash_table_contains(set, path))
            return path;
    return NULL;
}

/* A package that only one of two builds of one release has. */
static const char *find_unshared_package(const PublishedBuild *build, const PublishedBuild *same)
{
    const char *path = find_missing(build->packages, same->packages);
    return path ? path : find_missing(same->packages, build->packages);
}

gboolean conflict_check(const Ledger *ledger, GHashTable *lines, const PublishedBuild *same,
                        const char *repo, const Incoming *incoming, GError **error)
{
    const PublishedBuild *build = incoming->build;
    const char *first = NULL;
    FOR_EACH (const IncomingPackage, item, incoming->packages) {
        const PublishedPackage *package = &item->published;
        const PublishedPackage *known = ledger_package(ledger, package->file.path);
        if (!check_built_with(lines, incoming, package, error))
            return FALSE;
        if (!first && known && !text_is(known->content, package->content))
            first = package->file.path;
    }
    const char *unshared = same ? find_unshared_package(build, same) : NULL;
    if (!first && !unshared)
        return TRUE;
    if (first)
        error_set(error, ERROR_STEP, "%s is already published, with other contents than in %s",
                  first, incoming->folder);
    else
        error_set(error, ERROR_STEP,
                  "release %s of %s is already published, with other packages than in %s: see %s",
                  build->release, build->name, incoming->folder, unshared);
    g_autofree char *word = text_shell_word(repo);
    error_advise(error,
                 "Nodes and caches would not notice the change. For a new release, " BUILD_AGAIN
                 "\nTo have both side by side, build with --variant TAG.",
                 word);
    return FALSE;
}

gboolean conflict_refuse_superseded(const Incoming *incoming, const char *newest, const char *repo,
                                    GError **error)
{
    g_autofree char *word = text_shell_word(repo);
    return fail(error, ERROR_STEP,
                "%s is release %s, and release %s is already published\nNo node would upgrade to "
                "it. For a new release, " BUILD_AGAIN "\nTo add it for nodes to roll back to, "
                "publish it in one command with the result folder of release %s.",
                incoming->folder, incoming->build->release, newest, word, newest);
}

static char *name_in_index(const PublishedBuild *build, const PublishedPackage *package)
{
    return g_strjoin("/", build->distro, build->arch, package->name, NULL);
}

/* For each component's package that clients are offered, the build that has its newest release. */
typedef struct {
    const PublishedBuild *build;
    const PublishedPackage *package;
} Offer;

static GHashTable *newest_offers(const Ledger *ledger)
{
    GHashTable *offers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    FOR_EACH (const PublishedBuild, build, ledger->builds) {
        FOR_EACH (const char, path, build->packages) {
            const PublishedPackage *package = ledger_package(ledger, path);
            g_autofree char *name = name_in_index(build, package);
            const Offer *rival = g_hash_table_lookup(offers, name);
            if (!package->component ||
                (rival && version_compare(rival->package->release, package->release) >= 0))
                continue;
            Offer *offer = g_new(Offer, 1);
            *offer = (Offer){build, package};
            g_hash_table_insert(offers, g_steal_pointer(&name), offer);
        }
    }
    return offers;
}

/* An offer that outdates one of the build's packages: from one of the `rivals`, or from any. */
static const Offer *find_newer(const Ledger *ledger, GHashTable *offers,
                               const PublishedBuild *build, GHashTable *rivals)
{
    FOR_EACH (const char, path, build->packages) {
        const PublishedPackage *package = ledger_package(ledger, path);
        g_autofree char *name = name_in_index(build, package);
        const Offer *offer = g_hash_table_lookup(offers, name);
        if (offer && offer->package != package &&
            (!rivals || g_hash_table_contains(rivals, offer->build)))
            return offer;
    }
    return NULL;
}

/* The stacks whose newest release is left behind, where that is one of the `changed` builds, or is
 * outdated by one of the `added`. NULL for none. */
static char *find_left_behind(const Ledger *ledger, GHashTable *changed, GHashTable *added)
{
    g_autoptr(GHashTable) offers = newest_offers(ledger);
    g_autoptr(GPtrArray) findings = strings_new();
    const PublishedBuild *previous = NULL;
    FOR_EACH (const PublishedBuild, build, ledger->builds) {
        GHashTable *rivals = g_hash_table_contains(changed, build) ? NULL : added;
        const Offer *offer =
            build_is_same_line(build, previous) ? NULL : find_newer(ledger, offers, build, rivals);
        previous = build;
        g_autofree char *id = offer ? build_id(build) : NULL;
        g_autofree char *other = offer ? build_id(offer->build) : NULL;
        if (offer)
            strings_addf(findings, "%s needs an older release of %s than %s has", id,
                         offer->package->component, other);
    }
    return findings->len ? strings_join(findings, "\n") : NULL;
}

gboolean conflict_check_installable(const Ledger *ledger, const char *repo, const GPtrArray *added,
                                    GError **error)
{
    g_autoptr(GHashTable) new_builds = g_hash_table_new(NULL, NULL);
    FOR_EACH (PublishedBuild, build, added)
        g_hash_table_add(new_builds, build);
    g_autofree char *text = find_left_behind(ledger, new_builds, new_builds);
    if (!text)
        return TRUE;
    g_autofree char *word = text_shell_word(repo);
    return fail(
        error, ERROR_STEP,
        "%s\nNodes could neither install nor upgrade that. To bring it up to date, " BUILD_AGAIN
        "\nThen publish all in one command. If the two are meant to differ, build one with "
        "--variant TAG. 'hpcpkg repo remove' takes out one that is no longer needed.",
        text, word);
}

gboolean conflict_check_removal(const Ledger *ledger, const GPtrArray *removed, GError **error)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    FOR_EACH (const PublishedBuild, gone, removed)
        FOR_EACH (PublishedBuild, build, ledger->builds)
            if (build_is_same_line(build, gone) &&
                version_compare(build->release, gone->release) < 0)
                g_hash_table_add(earlier, build);
    g_autofree char *text = find_left_behind(ledger, earlier, added);
    return !text ||
           fail(
               error, ERROR_STEP,
               "%s\nAfter this removal, nodes could not install that. Remove the newer releases of "
               "all these stacks in one command. Or keep them, and publish the fix as a new "
               "release.",
               text);
}
