/* How a stack is built: --network, --with, the compiler's flags and the modules' variables. */

#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "model/condition.h"
#include "model/forms.h"
#include "plan/parts.h"

const char *plan_other_network(const Plan *plan)
{
    return text_is(plan->network, list_item(plan->target->defaults->networks, 0)) ? NULL
                                                                                  : plan->network;
}

static void describe_pairs(Json *document, const char *key, const GPtrArray *pairs)
{
    Json *map = list_item(pairs, 0) ? json_add_object(document, key) : NULL;
    FOR_EACH (const Pair, pair, pairs)
        json_set(map, pair->name, pair->text);
}

void plan_describe_choices(const Plan *plan, Json *document)
{
    if (plan->selection->named)
        json_set_strings(document, "part", plan->selection->named);
    json_set(document, "mpi", plan->other_mpi);
    json_set(document, "network", plan_other_network(plan));
    json_set(document, "gpu-arch",
             plan->target->sdks->len ? plan->selection->sdk.architectures : NULL);
    json_set(document, "cpu-target", plan->target->options.cpu_target);
    if (plan->features->len)
        json_set_strings(document, "with", plan->features);
    describe_pairs(document, "compiler-flags", plan->target->options.compiler_flags);
    describe_pairs(document, "module-env", plan->target->options.module_variables);
}

static gboolean check_cpu_target(const char *cpu, GError **error)
{
    static const Form form_cpu = {"^[a-z][a-z0-9_.+-]*$",
                                  "a CPU as the compiler names it, such as x86-64-v3 or znver3"};
    if (text_matches(cpu, "^native\\b"))
        return fail(error, ERROR_INPUT,
                    "--cpu-target: 'native' means a different CPU on each build host\nName the "
                    "CPU. To see its name, run this on a node: gcc -march=native -Q --help=target");
    return form_check(&form_cpu, "--cpu-target", cpu, error);
}

gboolean plan_check_choices(Plan *plan, GError **error)
{
    /* make hands them to a shell. */
    static const Form form_flags = {
        "^[A-Za-z0-9_=+,./:@% -]*$",
        "flags separated by spaces, without quotes or shell characters"};
    const Selection *selection = plan->selection;
    const GPtrArray *networks = plan->target->defaults->networks;
    plan->network = selection->network ? selection->network : list_item(networks, 0);
    if (!strings_contain(networks, plan->network)) {
        g_autofree char *advice = text_suggest(plan->network, networks);
        return fail(error, ERROR_INPUT, "--network: unknown network '%s'\n%s", plan->network,
                    advice);
    }
    static const Form form_supplier = {
        "^[^()<>\\s][^()<>\\n]*( \\([^()<>\\s]+\\))?$",
        "an organization's name, perhaps with an address: Example Lab (hpc@example.org)"};
    if (selection->options.supplier &&
        !form_check(&form_supplier, "--supplier", selection->options.supplier, error))
        return FALSE;
    if (selection->options.cpu_target && !check_cpu_target(selection->options.cpu_target, error))
        return FALSE;
    FOR_EACH (const Pair, flags, selection->options.compiler_flags)
        if (!form_check(&form_flags, flags->name, flags->text, error))
            return FALSE;
    FOR_EACH (const Pair, variable, selection->options.module_variables)
        if (!form_check(&form_module_variable, "--module-env", variable->name, error))
            return FALSE;
    return TRUE;
}

static gboolean knows_networks(const Plan *plan)
{
    FOR_EACH (const Component, component, plan->components)
        FOR_EACH (const When, when, component->recipe->when)
            if (condition_names(when->name, "network"))
                return TRUE;
    return FALSE;
}

/* A user's copy of a shipped recipe need not say it. */
static const char *network_of(const Plan *plan, const Component *component)
{
    const Catalog shipped = catalog_shipped_only(plan->target->catalog);
    const Recipe *recipe = component->recipe;
    if (!recipe->network &&
        !catalog_is_shipped(plan->target->catalog, DATA_RECIPE, component->name))
        recipe = recipe_load(&shipped, component->name, NULL);
    return recipe ? recipe->network : NULL;
}

gboolean plan_check_network(const Plan *plan, GError **error)
{
    if (!plan_other_network(plan) || knows_networks(plan))
        return TRUE;
    FOR_EACH (const Component, user, plan->components) {
        FOR_EACH (const Component, used, user->uses) {
            const char *network = network_of(plan, used);
            if (network && !text_is(network, plan->network))
                return fail(
                    error, ERROR_INPUT,
                    "the stack %s cannot be built for the network '%s': %s uses %s on every "
                    "network\nPut that under a condition 'network=%s' at %s, or add "
                    "--network %s.",
                    plan->stack->name, plan->network, user->name, used->name, network,
                    user->recipe->fragment.where, network);
        }
    }
    return TRUE;
}

static GPtrArray *features_of_all_recipes(const Catalog *catalog)
{
    GPtrArray *known = strings_new();
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_RECIPE);
    FOR_EACH (const char, name, names) {
        const Recipe *recipe = recipe_load(catalog, name, NULL);
        FOR_EACH (const Pair, feature, recipe ? recipe->features : NULL)
            strings_add_once(known, feature->name);
    }
    return known;
}

/* One site or config file serves many stacks, so there it is enough that some recipe has it. For a
 * flag it is enough that another MPI of the matrix has it. */
static gboolean pass_over(const Plan *plan, const Pair *feature, const GPtrArray *offered,
                          GError **error)
{
    FOR_EACH (const char, mpi, plan->selection->mpis) {
        const Recipe *recipe = recipe_load(plan->target->catalog, mpi, NULL);
        if (recipe && list_find(recipe->features, feature->name))
            return TRUE;
    }
    g_autoptr(GPtrArray) known =
        feature->where ? features_of_all_recipes(plan->target->catalog) : NULL;
    if (strings_contain(known, feature->name)) {
        event_note("%s: no component of this build has the feature '%s'", feature->where,
                   feature->name);
        return TRUE;
    }
    g_autofree char *advice = text_suggest(feature->name, known ? known : offered);
    return fail(error, ERROR_INPUT, "%s: no component of this build has the feature '%s'\n%s",
                feature->where ? feature->where : feature->text, feature->name, advice);
}

gboolean plan_choose_features(Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) offered = strings_new();
    FOR_EACH (const Component, component, plan->components)
        FOR_EACH (const Pair, feature, component->recipe->features)
            strings_add_once(offered, feature->name);
    plan->features = arena_strings(plan->arena);
    FOR_EACH (const Pair, feature, plan->selection->features) {
        if (strings_contain(offered, feature->name))
            strings_add_once(plan->features, feature->name);
        else if (!pass_over(plan, feature, offered, error))
            return FALSE;
    }
    strings_sort(plan->features);
    return TRUE;
}
