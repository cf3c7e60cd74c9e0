#include "publish/roll_back.h"

#include "base/list.h"
#include "base/text.h"

static gboolean is_later(const PublishedPackage *package, const PublishedPackage *other)
{
    int order = version_compare(package->version, other->version);
    return (order ? order : version_compare(package->release, other->release)) > 0;
}

GHashTable *roll_back_find_superseded(Arena *arena, const Ledger *ledger)
{
    GHashTable *superseded =
        arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (PublishedPackage, package, ledger->packages) {
        /* Those for any architecture suit every release. */
        if (!package->built_with)
            continue;
        g_autofree char *line = package_line(package);
        PublishedPackage *known = g_hash_table_lookup(latest, line);
        gboolean is_latest = !known || is_later(package, known);
        if (known)
            g_hash_table_add(superseded, is_latest ? known : package);
        if (is_latest)
            g_hash_table_insert(latest, g_steal_pointer(&line), package);
    }
    return superseded;
}

typedef struct {
    const Ledger *ledger;
    GHashTable *superseded;
    GHashTable *wanted;  /* the PublishedPackages of the chosen releases, by name */
    GPtrArray *packages; /* the superseded ones among them */
} Choice;

static void choose(Choice *choice, const PublishedBuild *build)
{
    FOR_EACH (const char, path, build->packages) {
        PublishedPackage *package = ledger_package(choice->ledger, path);
        if (package->built_with &&
            g_hash_table_insert(choice->wanted, (gpointer)package->name, package) &&
            g_hash_table_contains(choice->superseded, package))
            g_ptr_array_add(choice->packages, package);
    }
}

/* Whether it has a package that goes back, and can be installed with all that is chosen. */
static gboolean goes_along(const Choice *choice, const PublishedBuild *build)
{
    gboolean shares = FALSE;
    FOR_EACH (const char, path, build->packages) {
        const PublishedPackage *package = ledger_package(choice->ledger, path);
        const PublishedPackage *wanted = g_hash_table_lookup(choice->wanted, package->name);
        if (wanted && wanted != package)
            return FALSE;
        shares = shares || (wanted && g_hash_table_contains(choice->superseded, package));
    }
    return shares;
}

GPtrArray *roll_back_packages(const Ledger *ledger, GHashTable *superseded,
                              const PublishedBuild *build)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    Choice choice = {ledger, superseded, wanted, g_ptr_array_new()};
    choose(&choice, build);
    /* A stack that goes back may share another package with a third stack, hence the rounds. The
     * ledger lists a stack's newest release first, so that one wins. */
    for (guint before = 0; before < choice.packages->len;) {
        before = choice.packages->len;
        FOR_EACH (const PublishedBuild, other, ledger->builds)
            if (text_is(other->distro, build->distro) && text_is(other->arch, build->arch) &&
                goes_along(&choice, other))
                choose(&choice, other);
    }
    return choice.packages;
}
