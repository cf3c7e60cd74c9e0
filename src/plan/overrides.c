/* Options that name a component: --set, --sha256, --source, --release and --variant. */

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "plan/parts.h"
#include "plan/releases.h"

gboolean plan_check_option(const char *option, const GPtrArray *pairs, const GPtrArray *known,
                           GError **error)
{
    FOR_EACH (const Pair, pair, pairs) {
        if (strings_contain(known, pair->name))
            continue;
        g_autofree char *advice = text_suggest(pair->name, known);
        if (!*pair->name)
            return fail(error, ERROR_INPUT,
                        "--%s needs a name before the value\nWrite it as NAME=VALUE. %s", option,
                        advice);
        return fail(error, ERROR_INPUT, "--%s: this build has no '%s'\n%s", option, pair->name,
                    advice);
    }
    return TRUE;
}

const char *plan_variant(const Plan *plan)
{
    const char *given = pairs_text(plan->selection->overrides.variants, "");
    return given ? given : plan->stack->variant;
}

/* One command serves all its cells, and one config file serves every MPI. */
static gboolean is_for_another_mpi(const Plan *plan, const Pair *pair)
{
    const Recipe *recipe =
        pair->where ? recipe_load(plan->target->catalog, pair->name, NULL) : NULL;
    return strings_contain(plan->selection->mpis, pair->name) ||
           (recipe && recipe_provides(recipe, PROVIDES_MPI));
}

/* With `form`, a value may also stand alone, for all components. */
static gboolean check(const Plan *plan, const char *option, const GPtrArray *pairs,
                      const Form *form, const GPtrArray *known, GError **error)
{
    g_autofree char *flag = g_strconcat("--", option, NULL);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH (Pair, pair, pairs) {
        if (form && !form_check(form, flag, pair->text, error))
            return FALSE;
        if (*pair->name ? !is_for_another_mpi(plan, pair) : !form)
            g_ptr_array_add(named, pair);
    }
    return plan_check_option(option, named, known, error);
}

gboolean plan_check_overrides(const Plan *plan, const Entries *entries, GError **error)
{
    const Overrides *given = &plan->selection->overrides;
    g_autoptr(GPtrArray) names = strings_new();
    FOR_EACH (const StackEntry, entry, entries->all) {
        const Recipe *recipe = recipe_load(plan->target->catalog, entry->name, NULL);
        if (entry == entries->mpi || !recipe || !strings_contain(recipe->provides, PROVIDES_MPI))
            strings_add(names, entry->name, NULL);
    }
    g_autoptr(GPtrArray) settable = list_names(plan->target->gpus);
    strings_extend(settable, names);
    if (!check(plan, "set", given->versions, NULL, settable, error) ||
        !check(plan, "sha256", given->checksums, NULL, names, error) ||
        !check(plan, "source", given->sources, NULL, names, error) ||
        !check(plan, "variant", given->variants, &form_tag, names, error))
        return FALSE;
    strings_add(names, OWNER_STACK, OWNER_MODULEPATH, OWNER_FLAVOUR, NULL);
    return check(plan, "release", given->releases, &form_release, names, error);
}
