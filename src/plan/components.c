#include "base/error.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/forms.h"
#include "plan/parts.h"

/* Its checksum may still be missing: a combination that cannot work is the better thing to hear of.
 */
static const RecipeVersion *invent_version(const Plan *plan, const Recipe *recipe, const char *name,
                                           GError **error)
{
    Arena *arena = plan->arena;
    const char *sum = pairs_text(plan->selection->overrides.checksums, recipe->name);
    const Lock *lock = plan->selection->lock;
    const LockedSource *locked = lock ? list_find(lock->sources, recipe->name) : NULL;
    if (!sum && locked && text_is(locked->version, name))
        sum = locked->sha256;
    if (!form_check(&form_version, "--set", name, error) ||
        (sum && !form_check(&form_sha256, "--sha256", sum, error)))
        return NULL;
    g_autoptr(Json) values = version_values(name);
    RecipeVersion *version = arena_new0(arena, RecipeVersion);
    schema_init(arena, &fragment_schema, &version->fragment);
    version->name = name;
    version->recipe = recipe;
    version->sha256 = sum ? arena_take(arena, sha256_normalize(sum)) : NULL;
    version->fragment.where = recipe->fragment.where;
    version->url = arena_take(
        arena, template_render(recipe->url, values, escape_none, recipe->fragment.where, error));
    return version->url ? version : NULL;
}

static const RecipeVersion *choose_version(const Plan *plan, const Recipe *recipe,
                                           const StackEntry *entry, GError **error)
{
    const char *set = pairs_text(plan->selection->overrides.versions, entry->name);
    const char *wanted = plan_wanted_version(plan, recipe, entry, error);
    if (!wanted)
        return NULL;
    const RecipeVersion *version = list_find(recipe->versions, wanted);
    const char *sum = pairs_text(plan->selection->overrides.checksums, entry->name);
    g_autofree char *given = sum ? sha256_normalize(sum) : NULL;
    if (version && given && !text_is(given, version->sha256))
        return fail_null(error, ERROR_INPUT,
                         "--sha256: the recipe pins %s %s to another checksum, %s\nLeave the "
                         "option out, or correct the recipe at %s.",
                         recipe->name, wanted, version->sha256, version->fragment.where);
    if (version)
        return version;
    if (recipe->url)
        return invent_version(plan, recipe, wanted, error);
    g_autoptr(GPtrArray) known = list_names(recipe->versions);
    g_autofree char *names = strings_join(known, ", ");
    return fail_null(error, ERROR_INPUT,
                     "%s: no checksum is known for %s %s\nKnown: %s.\nFor another, add its url and "
                     "sha256 under 'versions' at %s.",
                     set ? "--set" : entry->fragment.where, recipe->name, wanted, names,
                     recipe->fragment.where);
}

/* An entry of the stack, whether or not this build takes it. */
typedef struct {
    const StackEntry *entry;
    Component *component;
    gboolean fits;    /* its `only` holds */
    gboolean is_open; /* what it uses is still being added */
} Candidate;

typedef struct {
    Plan *plan;
    Entries entries;
    GHashTable *candidates; /* by name */
    GPtrArray *users;       /* the names of the components whose `uses` led here */
} Chooser;

static Candidate *find_candidate(const Chooser *chooser, const Component *user, const char *name,
                                 const char *where, GError **error)
{
    const Plan *plan = chooser->plan;
    const StackEntry *mpi = chooser->entries.mpi;
    gboolean is_mpi = text_is(name, PROVIDES_MPI);
    Candidate *found = g_hash_table_lookup(chooser->candidates, name);
    if (!found && is_mpi && mpi && mpi != user->entry)
        found = g_hash_table_lookup(chooser->candidates, mpi->name);
    FOR_EACH (const StackEntry, entry, found ? NULL : chooser->entries.all) {
        const Recipe *recipe = recipe_load(plan->target->catalog, entry->name, error);
        if (!recipe)
            return NULL;
        if (entry != user->entry && recipe_provides(recipe, name))
            return g_hash_table_lookup(chooser->candidates, entry->name);
    }
    return found
               ? found
               : fail_null(error, ERROR_INPUT,
                           "%s: %s uses %s, which the stack %s lacks\nAdd it to the components at "
                           "%s%s.",
                           where, user->name, name, plan->stack->name, user->entry->fragment.where,
                           is_mpi ? ", or name one with --mpi" : "");
}

static Component *add_component(const Chooser *chooser, Candidate *candidate, GError **error);

static gboolean report_cycle(const Chooser *chooser, const char *name, const char *where,
                             GError **error)
{
    g_autoptr(GPtrArray) cycle = strings_new();
    FOR_EACH (const char, user, chooser->users)
        if (cycle->len || text_is(user, name))
            strings_add(cycle, user, NULL);
    g_autofree char *chain = strings_join(cycle, " uses ");
    return fail(error, ERROR_INPUT, "%s: a cycle: %s uses %s\nTake one out of a recipe's 'uses'.",
                where, chain, name);
}

/* Whatever a component is built on must show in its name. */
static gboolean inherit(Component *component, const Component *used, const char *where,
                        GError **error)
{
    if (component->recipe->is_cpu_only && !used->recipe->is_cpu_only)
        return fail(error, ERROR_INPUT,
                    "%s: %s is cpu-only, but uses %s, which is built for each GPU and "
                    "network\nRemove 'cpu-only', or add it at %s too.",
                    where, component->name, used->name, used->recipe->fragment.where);
    const Component *mpi = recipe_provides(used->recipe, PROVIDES_MPI) ? used : used->mpi;
    if (mpi && component->mpi && mpi != component->mpi)
        return fail(error, ERROR_INPUT,
                    "%s: %s would be built over both %s and %s\nWrite 'uses: [mpi]' in place of an "
                    "MPI's name.",
                    where, component->name, component->mpi->name, mpi->name);
    component->mpi = mpi ? mpi : component->mpi;
    strings_merge(component->variants, used->variants);
    return TRUE;
}

static gboolean add_used(const Chooser *chooser, Component *component, const GPtrArray *names,
                         const char *where, GPtrArray *uses, GError **error)
{
    FOR_EACH (const char, name, names) {
        Candidate *candidate = find_candidate(chooser, component, name, where, error);
        if (candidate && candidate->is_open)
            return report_cycle(chooser, candidate->entry->name, where, error);
        const Component *used = candidate ? add_component(chooser, candidate, error) : NULL;
        if (!used || !inherit(component, used, where, error))
            return FALSE;
        const char *asked = chooser->plan->selection->mpi;
        if (asked && recipe_provides(used->recipe, PROVIDES_MPI) && !text_is(used->name, asked))
            return fail(error, ERROR_INPUT,
                        "%s: %s uses %s, so it cannot be built with --mpi %s\n%s", where,
                        component->name, used->name, asked,
                        text_is(name, PROVIDES_MPI) ? "An MPI cannot use another: take that out."
                                                    : "Write 'uses: [mpi]' there.");
        list_add_once(uses, used);
        component->runs_on_mpi |=
            uses == component->uses &&
            (used->runs_on_mpi || recipe_provides(used->recipe, PROVIDES_MPI));
        if (!text_is(name, used->name))
            pairs_add(chooser->plan->arena, component->aliases, name, used->name);
    }
    return TRUE;
}

/* Without the check, a mistyped name would only leave a feature out. */
static gboolean add_may_use(const Chooser *chooser, const Component *component,
                            const Fragment *fragment, GPtrArray *uses, GError **error)
{
    const Catalog *catalog = chooser->plan->target->catalog;
    FOR_EACH (const char, name, fragment->may_use) {
        const Candidate *candidate = g_hash_table_lookup(chooser->candidates, name);
        if (!candidate && !catalog_find(catalog, DATA_RECIPE, name, NULL)) {
            g_autoptr(GPtrArray) known = recipe_usable_names(catalog, fragment->may_use);
            g_autofree char *advice = text_suggest(name, known);
            if (!strings_contain(known, name))
                return fail(error, ERROR_INPUT, "%s: no recipe is or provides '%s'\n%s",
                            fragment->where, name,
                            *advice ? advice : "Correct it, or give the --specs that has it.");
            candidate = find_candidate(chooser, component, name, fragment->where, NULL);
        }
        if (candidate && candidate->fits)
            strings_add_once(uses, name);
    }
    return TRUE;
}

static gboolean add_uses(const Chooser *chooser, Component *component, GError **error)
{
    const GPtrArray *fragments = plan_fragments(chooser->plan, component, TRUE, error);
    FOR_EACH (const Fragment, fragment, fragments) {
        g_autoptr(GPtrArray) uses = strings_new();
        strings_merge(uses, fragment->uses);
        if (!add_may_use(chooser, component, fragment, uses, error) ||
            !add_used(chooser, component, uses, fragment->where, component->uses, error) ||
            !add_used(chooser, component, fragment->build_uses, fragment->where,
                      component->build_uses, error))
            return FALSE;
    }
    strings_sort(component->variants);
    return fragments != NULL;
}

/* A cpu-only component has one name for all GPUs and networks, so nothing of it may follow them. */
static gboolean check_cpu_only(const Recipe *recipe, const StackEntry *entry, GError **error)
{
    const VersionRule *rule = list_item(entry->when, 0);
    if (rule)
        return fail(
            error, ERROR_INPUT,
            "%s: %s is cpu-only, so its version cannot follow a GPU's SDK\nTake 'when' out.",
            rule->where, entry->name);
    return !recipe_provides(recipe, PROVIDES_MPI) ||
           fail(error, ERROR_INPUT,
                "%s: %s is an MPI, and each flavour has MPIs of its own\nTake 'cpu-only' out.",
                recipe->fragment.where, recipe->name);
}

static Component *component_new(const Plan *plan, const StackEntry *entry, GError **error)
{
    Arena *arena = plan->arena;
    const Recipe *recipe = recipe_load(plan->target->catalog, entry->name, error);
    const RecipeVersion *version = recipe ? choose_version(plan, recipe, entry, error) : NULL;
    if (!version)
        return NULL;
    const char *variant = pairs_text(plan->selection->overrides.variants, entry->name);
    variant = variant ? variant : entry->variant;
    if (recipe->is_cpu_only && !check_cpu_only(recipe, entry, error))
        return NULL;
    Component *component = arena_new0(arena, Component);
    *component = (Component){.name = entry->name,
                             .target = plan->target,
                             .recipe = version->recipe,
                             .version = version,
                             .entry = entry,
                             .compiler = plan->compiler,
                             .sdks = recipe->is_cpu_only ? arena_list(arena) : plan->target->sdks,
                             .network = recipe->is_cpu_only ? NULL : plan->network,
                             .variants = arena_strings(arena),
                             .uses = arena_list(arena),
                             .build_uses = arena_list(arena),
                             .aliases = arena_list(arena)};
    if (variant)
        strings_addf(component->variants, "%s.%s", entry->name, variant);
    return component;
}

static Component *add_component(const Chooser *chooser, Candidate *candidate, GError **error)
{
    Plan *plan = chooser->plan;
    if (candidate->component)
        return candidate->component;
    Component *component = candidate->component = component_new(plan, candidate->entry, error);
    if (!component)
        return NULL;
    candidate->is_open = TRUE;
    strings_add(chooser->users, component->name, NULL);
    if (!add_uses(chooser, component, error))
        return NULL;
    g_ptr_array_remove_index(chooser->users, chooser->users->len - 1);
    candidate->is_open = FALSE;
    plan_add_alternatives(plan, component);
    g_ptr_array_add(plan->components, component);
    return component;
}

static gboolean is_left_out(const Plan *plan, const Recipe *recipe)
{
    const Lock *lock = plan->selection->lock;
    /* A tool that the stack has gained since a lock was made is left out of what that builds. */
    gboolean is_later_than_lock =
        recipe->accompanies && lock && !lock->is_bundled && !list_find(lock->sources, recipe->name);
    return is_later_than_lock || (recipe->network && !text_is(recipe->network, plan->network));
}

/* What the whole stack would leave out without a word is an error for whoever names it. */
static gboolean check_named(const Plan *plan, const Candidate *candidate, GError **error)
{
    const StackEntry *entry = candidate->entry;
    const Recipe *recipe = recipe_load(plan->target->catalog, entry->name, error);
    if (recipe && recipe->network && !text_is(recipe->network, plan->network))
        return fail(error, ERROR_INPUT, "%s is for the network '%s'\nAdd --network %s.",
                    entry->name, recipe->network, recipe->network);
    return recipe &&
           (candidate->fits ||
            fail(error, ERROR_INPUT,
                 "%s: the stack %s has %s only where '%s' is true, and not for %s, GPU %s\nChoose "
                 "options that make it true, or do not name %s.",
                 entry->fragment.where, plan->stack->name, entry->name, entry->only,
                 plan->target->distro->name, plan->gpu, entry->name));
}

static gboolean add_named(const Chooser *chooser, GError **error)
{
    const Plan *plan = chooser->plan;
    FOR_EACH (const StackEntry, entry, chooser->entries.all) {
        Candidate *candidate = g_hash_table_lookup(chooser->candidates, entry->name);
        if (!strings_contain(plan->selection->named, entry->name))
            continue;
        if (!check_named(plan, candidate, error) || !add_component(chooser, candidate, error))
            return FALSE;
        candidate->component->is_shipped = TRUE;
    }
    return TRUE;
}

static gboolean add_required(const Chooser *chooser, GError **error)
{
    const Plan *plan = chooser->plan;
    FOR_EACH (const StackEntry, entry, chooser->entries.required) {
        const Recipe *recipe = recipe_load(plan->target->catalog, entry->name, error);
        Candidate *candidate = g_hash_table_lookup(chooser->candidates, entry->name);
        if (!candidate->fits)
            plan_note_left_out(plan, entry);
        if (recipe && (!candidate->fits || is_left_out(plan, recipe)))
            continue;
        if (!recipe || !add_component(chooser, candidate, error))
            return FALSE;
        candidate->component->is_shipped = TRUE;
    }
    return TRUE;
}

static gboolean add_components(const Chooser *chooser, GError **error)
{
    const Plan *plan = chooser->plan;
    if (!(plan->selection->named ? add_named : add_required)(chooser, error))
        return FALSE;
    for (guint i = plan->components->len; i-- > 0;) {
        const Component *component = list_item(plan->components, i);
        FOR_EACH (Component, used, component->is_shipped ? component->uses : NULL)
            used->is_shipped = TRUE;
    }
    return plan->components->len ||
           fail(error, ERROR_INPUT,
                "the stack %s has nothing for the network '%s' and the GPU '%s'\nChoose another "
                "with --network or --gpu.",
                plan->stack->name, plan->network, plan->gpu ? plan->gpu : "none");
}

/* So that the audit judges a part as it judges the whole stack. */
static GPtrArray *list_offered(const Chooser *chooser)
{
    const Plan *plan = chooser->plan;
    GPtrArray *recipes = arena_list(plan->arena);
    FOR_EACH (const Component, component, plan->components)
        if (component->is_shipped)
            list_add_once(recipes, component->recipe);
    FOR_EACH (const StackEntry, entry, plan->selection->named ? chooser->entries.required : NULL) {
        const Candidate *candidate = g_hash_table_lookup(chooser->candidates, entry->name);
        const Recipe *recipe = recipe_load(plan->target->catalog, entry->name, NULL);
        if (recipe && candidate->fits && !is_left_out(plan, recipe))
            list_add_once(recipes, recipe);
    }
    return recipes;
}

static gboolean check_providers(const Plan *plan, GError **error)
{
    g_autoptr(GHashTable) providers = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Component, component, plan->components) {
        FOR_EACH (char, name, component->recipe->provides) {
            const Component *rival = g_hash_table_lookup(providers, name);
            if (rival && rival != component)
                return fail(error, ERROR_INPUT,
                            "%s and %s both provide %s\nTake one out at %s, and give it a stack of "
                            "its own: stacks install side by side.",
                            rival->name, component->name, name, component->entry->fragment.where);
            g_hash_table_insert(providers, name, component);
        }
    }
    return TRUE;
}

gboolean plan_choose_components(Plan *plan, GError **error)
{
    Arena *arena = plan->arena;
    Chooser chooser = {.plan = plan, .candidates = arena_map(arena), .users = arena_strings(arena)};
    if (!plan_choose_entries(plan, &chooser.entries, error) ||
        !plan_check_overrides(plan, &chooser.entries, error))
        return FALSE;
    const StackEntry *mpi = chooser.entries.mpi;
    FOR_EACH (const StackEntry, entry, chooser.entries.all) {
        Candidate *candidate = arena_new0(arena, Candidate);
        candidate->entry = entry;
        if (!plan_entry_fits(plan, entry, mpi ? mpi->name : NULL, &candidate->fits, error))
            return FALSE;
        g_hash_table_insert(chooser.candidates, (gpointer)entry->name, candidate);
    }
    plan->components = arena_list(arena);
    if (!add_components(&chooser, error))
        return FALSE;
    plan->mpi = mpi ? list_find(plan->components, mpi->name) : NULL;
    plan->other_mpi = plan->mpi && chooser.entries.is_other_mpi ? mpi->name : NULL;
    plan->offered = list_offered(&chooser);
    plan->releases = arena_map(arena);
    return check_providers(plan, error);
}
