/* The entries of the stack that a cell chooses from, and --mpi. */

#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "model/condition.h"
#include "plan/parts.h"

/* A recipe that cannot be read is reported where it is used. */
gboolean catalog_is_mpi(const Catalog *catalog, const char *name)
{
    const Recipe *recipe = recipe_load(catalog, name, NULL);
    return recipe && recipe_provides(recipe, PROVIDES_MPI);
}

GPtrArray *stack_mpis(const Catalog *catalog, const Stack *stack)
{
    GPtrArray *names = arena_strings(catalog->arena);
    FOR_EACH (const StackEntry, entry, stack->components) {
        const Recipe *recipe = recipe_load(catalog, entry->name, NULL);
        if (recipe && strings_contain(recipe->provides, PROVIDES_MPI))
            strings_add(names, entry->name, NULL);
    }
    return names;
}

GPtrArray *catalog_mpis(const Catalog *catalog)
{
    GPtrArray *mpis = arena_strings(catalog->arena);
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_RECIPE);
    FOR_EACH (const char, name, names)
        if (catalog_is_mpi(catalog, name))
            strings_add(mpis, name, NULL);
    return mpis;
}

static const StackEntry *find_mpi(const Catalog *catalog, const GPtrArray *entries)
{
    FOR_EACH (const StackEntry, entry, entries)
        if (catalog_is_mpi(catalog, entry->name))
            return entry;
    return NULL;
}

static const Recipe *load_mpi(const Plan *plan, const char *name, GError **error)
{
    const Catalog *catalog = plan->target->catalog;
    const char *where = plan->selection->mpi_where ? plan->selection->mpi_where : "--mpi";
    if (!catalog_find(catalog, DATA_RECIPE, name, NULL)) {
        g_autofree char *advice = text_suggest(name, catalog_mpis(catalog));
        return fail_null(error, ERROR_INPUT,
                         "%s: unknown MPI '%s'\n%s\nYour own recipe with 'provides: [mpi]' is "
                         "found with --specs DIR.",
                         where, name, advice);
    }
    const Recipe *recipe = recipe_load(catalog, name, error);
    if (!recipe || recipe_provides(recipe, PROVIDES_MPI))
        return recipe;
    g_autofree char *known = strings_join(catalog_mpis(catalog), ", ");
    return fail_null(error, ERROR_INPUT,
                     "%s: %s is not an MPI\nChoose from %s, or add 'provides: [mpi]' at %s.", where,
                     name, known, recipe->fragment.where);
}

/* For an MPI that the stack does not list. */
static const StackEntry *newest_of(const Plan *plan, const Recipe *recipe, GError **error)
{
    StackEntry *entry = arena_new0(plan->arena, StackEntry);
    schema_init(plan->arena, &fragment_schema, &entry->fragment);
    entry->name = recipe->name;
    entry->when = arena_list(plan->arena);
    const StackEntry *first = list_item(plan->stack->components, 0);
    entry->fragment.where = first->fragment.where;
    FOR_EACH (const RecipeVersion, version, recipe->versions)
        if (!entry->version || version_compare(version->name, entry->version) > 0)
            entry->version = version->name;
    return entry->version ? entry
                          : fail_null(error, ERROR_INPUT,
                                      "%s: the recipe has no version\nAdd one under 'versions'.",
                                      recipe->fragment.where);
}

static const StackEntry *entry_for_mpi(const Plan *plan, const char *name, GError **error)
{
    const Recipe *recipe = load_mpi(plan, name, error);
    const StackEntry *listed = stack_entry(plan->stack, name);
    return !recipe ? NULL : listed ? listed : newest_of(plan, recipe, error);
}

/* Only the releases of the distro's libraries are known before the solve. */
static gboolean compares_unknown_version(const Target *target, const char *condition)
{
    g_autofree char *known = strings_join(target->defaults->library_facts, "|");
    g_autofree char *regex = g_strdup_printf(
        "(?:^|[ ,])(?!(?:%s) *[<>=!])[a-z][\\w.+-]* *(?:[<>]|[!=]?= *[0-9])", known);
    return text_matches(condition, regex);
}

/* The user has not asked for it, as they have for the lack of a GPU or a network. */
void plan_note_left_out(const Plan *plan, const StackEntry *entry)
{
    const Distro *distro = plan->target->distro;
    /* Lint plans for no distro. */
    FOR_EACH (const char, library, distro->name ? plan->target->defaults->library_facts : NULL) {
        const char *release = pairs_text(distro->libraries, library);
        if (condition_names(entry->only, library))
            event_note_once("the stack %s leaves out %s: it is only for '%s', and %s has %s %s",
                            plan->stack->name, entry->name, entry->only, distro->name, library,
                            release ? release : "in an unknown release");
    }
}

/* The components are chosen before any SDK's version is known. */
gboolean plan_entry_fits(const Plan *plan, const StackEntry *entry, const char *mpi, gboolean *fits,
                         GError **error)
{
    *fits = TRUE;
    if (!entry->only)
        return TRUE;
    if (compares_unknown_version(plan->target, entry->only))
        return fail(error, ERROR_INPUT,
                    "%s: 'only' cannot compare versions, except those of the distro's "
                    "libraries\nName a GPU, a network or an MPI: cuda, "
                    "network=ofi, mpi=openmpi.",
                    entry->fragment.where);
    const Target *target = plan->target;
    GPtrArray *facts = arena_list(plan->arena);
    pairs_add(plan->arena, facts, "gpu", target->sdks->len ? "" : NULL);
    FOR_EACH (const Gpu, gpu, target->gpus)
        pairs_add(plan->arena, facts, gpu->name, sdks_find(target->sdks, gpu->name) ? "" : NULL);
    FOR_EACH (const Gpu, gpu, target->gpus) {
        const Sdk *sdk = sdks_find(target->sdks, gpu->name);
        FOR_EACH (const GpuExtra, extra, gpu->stands_in_for ? NULL : gpu->extras)
            pairs_add(plan->arena, facts, arena_printf(plan->arena, SDK_HAS "%s", extra->name),
                      sdk && sdk_has_extra(sdk, extra->name) ? "" : NULL);
    }
    pairs_add(plan->arena, facts, "fortran", target->options.omits_fortran ? NULL : "");
    FOR_EACH (const char, library, target->defaults->library_facts) {
        const char *release = pairs_text(target->distro->libraries, library);
        pairs_add(plan->arena, facts, library, release ? release : "");
    }
    pairs_add(plan->arena, facts, PROVIDES_MPI, mpi);
    Pair arch = {
        .name = "arch", .text = host_architecture(), .values = target->defaults->architectures};
    g_ptr_array_add(facts, &arch);
    Pair network = {.name = "network", .text = plan->network, .values = target->defaults->networks};
    g_ptr_array_add(facts, &network);
    return condition_holds(entry->only, facts, entry->fragment.where, fits, error);
}

gboolean plan_choose_entries(const Plan *plan, Entries *entries, GError **error)
{
    const Catalog *catalog = plan->target->catalog;
    const Stack *stack = plan->stack;
    const StackEntry *own = find_mpi(catalog, stack->components);
    own = own ? own : find_mpi(catalog, stack->optional);
    const char *asked = plan->selection->mpi;
    const StackEntry *mpi = asked ? entry_for_mpi(plan, asked, error) : own;
    if (asked && !mpi)
        return FALSE;
    *entries = (Entries){arena_list(plan->arena), arena_list(plan->arena), mpi, mpi != own};
    const GPtrArray *listed = stack_mpis(catalog, stack);
    FOR_EACH (StackEntry, entry, stack->components) {
        if (asked ? catalog_is_mpi(catalog, entry->name) : strings_contain(listed, entry->name))
            list_add_once(entries->required, mpi);
        else
            g_ptr_array_add(entries->required, entry);
        g_ptr_array_add(entries->all, entry);
    }
    FOR_EACH (StackEntry, entry, stack->optional)
        if (!list_find(stack->components, entry->name))
            g_ptr_array_add(entries->all, entry);
    if (mpi)
        list_add_once(entries->all, mpi);
    return TRUE;
}
