/* Every flavour, package name, prefix and module name. */

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/paths.h"
#include "plan/module_names.h"
#include "plan/parts.h"

#include <string.h>

/* Before the solve, it lacks the versions that only that tells. */
static const char *flavour_of(const Plan *plan, gboolean is_cpu_only)
{
    g_autoptr(GPtrArray) words = strings_new();
    FOR_EACH (const Sdk, sdk, is_cpu_only ? NULL : plan->target->sdks) {
        const char *version = sdk->version ? sdk->version : "";
        strings_addf(words, "%s%.*s", sdk->name, (int)strcspn(version, "."), version);
    }
    if (words->len == 0)
        strings_add(words, "cpu", NULL);
    strings_add(words, is_cpu_only ? NULL : plan_other_network(plan), NULL);
    strings_add(words, plan_compiler_tag(plan), NULL);
    strings_add(words, plan_variant(plan), NULL);
    return arena_take(plan->arena, strings_join(words, "-"));
}

static const char *with_variants(Arena *arena, const char *flavour, const GPtrArray *variants)
{
    g_autofree char *tags = strings_join(variants, "-");
    return *tags ? arena_printf(arena, "%s-%s", flavour, tags) : flavour;
}

/* A tool is built for each version of what it accompanies, and a library for each MPI. */
static const char *version_in_names(const Component *component, const Component *mpi)
{
    const char *accompanied = component->recipe->accompanies;
    const Component *lead = accompanied ? component_find_used(component, accompanied) : NULL;
    g_autoptr(GString) version = g_string_new(component->version->name);
    if (lead)
        g_string_append_printf(version, ".%s%s", lead->name, lead->version->name);
    if (mpi && mpi != lead)
        g_string_append_printf(version, ".%s%s", mpi->name, mpi->version->name);
    return arena_take(component->target->arena, version_for_path(version->str));
}

static const char *package_name(const Component *component, const char *flavour,
                                const char *version)
{
    return arena_printf(component->target->arena, "hpc-%s-%s-%s", component->name, flavour,
                        version);
}

static const char *flat_module(const Component *component, const char *flavour, const char *version)
{
    Arena *arena = component->target->arena;
    return module_name(arena, arena_printf(arena, "%s-%s", component->name, flavour), version);
}

static Names names_of(const Component *component, const char *build_flavour,
                      const char *cpu_flavour)
{
    const char *base_flavour = component->recipe->is_cpu_only ? cpu_flavour : build_flavour;
    Arena *arena = component->target->arena;
    const char *name = component->name;
    const char *flavour = with_variants(arena, base_flavour, component->variants);
    const char *version = version_in_names(component, component->mpi);
    const char *plain = component->mpi ? version_in_names(component, NULL) : version;
    const char *fixed = component->entry->prefix;
    const char *top = component->target->options.prefix;
    return (Names){.flavour = flavour,
                   .base_flavour = base_flavour,
                   .cpu_flavour = cpu_flavour,
                   .version = version,
                   .prefix = arena_take(arena, fixed ? path_normalize("/", fixed)
                                                     : path_join(top, flavour, name, version)),
                   .config_folder = arena_printf(arena, SITE_CONFIG_TOP "/%s/%s", flavour, name),
                   .package = package_name(component, flavour, version),
                   .package_alias =
                       text_is(plain, version) ? NULL : package_name(component, flavour, plain),
                   .module = flat_module(component, flavour, version)};
}

static gboolean report_same_name(const Component *first, const Component *second,
                                 const char *package, GError **error)
{
    return fail(error, ERROR_INPUT,
                "%s: %s and %s would share the name %s\nRename one recipe, or give it a 'variant' "
                "in the stack.",
                second->entry->fragment.where, first->name, second->name, package);
}

/* Only a prefix that the stack names can be in another's way. */
static gboolean check_prefix_is_free(const Plan *plan, const Component *component, GError **error)
{
    const char *prefix = component->names.prefix;
    FOR_EACH (const Component, other, component->entry->prefix ? plan->components : NULL)
        if (other != component &&
            (path_below(other->names.prefix, prefix) || path_below(prefix, other->names.prefix)))
            return fail(error, ERROR_INPUT,
                        "%s and %s would share %s\nGive each its own prefix at %s.",
                        component->name, other->name, prefix, component->entry->fragment.where);
    return TRUE;
}

/* A variant from the command line changes what the stack's package installs. `version` may be NULL.
 */
static const char *stack_name(const Plan *plan, const char *flavour, const char *version)
{
    g_autoptr(GPtrArray) variants = strings_new();
    FOR_EACH (const Pair, variant, plan->selection->overrides.variants)
        if (list_find(plan->components, variant->name))
            strings_addf(variants, "%s.%s", variant->name, variant->text);
    strings_sort(variants);
    g_autofree char *safe = version ? version_for_path(version) : NULL;
    const char *name = arena_take(
        plan->arena,
        g_strjoin("-", plan->subject, with_variants(plan->arena, flavour, variants), safe, NULL));
    return arena_take(plan->arena, g_strjoin(".", name, plan->other_mpi, NULL));
}

static gboolean take_name(GHashTable *owners, const char *name, const Component *component,
                          GError **error)
{
    const Component *other = g_hash_table_lookup(owners, name);
    g_hash_table_insert(owners, (gpointer)name, (gpointer)component);
    return !other || report_same_name(other, component, name, error);
}

gboolean plan_check_package_names(const Plan *plan, GError **error)
{
    const char *flavours[] = {flavour_of(plan, FALSE), flavour_of(plan, TRUE)};
    const char *stack = arena_printf(plan->arena, "hpc-stack-%s",
                                     stack_name(plan, flavours[0], plan->stack->version));
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Component, component, plan->components) {
        const char *flavour = with_variants(plan->arena, flavours[component->recipe->is_cpu_only],
                                            component->variants);
        const char *version = version_in_names(component, component->mpi);
        const char *package = package_name(component, flavour, version);
        /* The hierarchy's name of a recipe foo-cpu is the flat name of foo. */
        const char *plain = module_name(plan->arena, component->name, version);
        if (!take_name(owners, package, component, error) ||
            !take_name(owners, flat_module(component, flavour, version), component, error) ||
            (!component->variants->len && !take_name(owners, plain, component, error)))
            return FALSE;
        if (text_is(package, stack))
            return fail(error, ERROR_INPUT,
                        "%s: %s and the stack would share the name %s\nRename one of them.",
                        component->entry->fragment.where, component->name, package);
    }
    return plan_check_families(plan, error);
}

gboolean plan_bind_names(Plan *plan, GError **error)
{
    const char *cpu_only = flavour_of(plan, TRUE);
    plan->flavour = flavour_of(plan, FALSE);
    plan->name = stack_name(plan, plan->flavour, plan->stack->version);
    plan->unversioned_name = stack_name(plan, plan->flavour, NULL);
    FOR_EACH (Component, component, plan->components)
        component->names = names_of(component, plan->flavour, cpu_only);
    FOR_EACH (const Component, component, plan->components)
        if (!check_prefix_is_free(plan, component, error))
            return FALSE;
    return TRUE;
}

static gboolean are_same_packages(const GPtrArray *first, const GPtrArray *second)
{
    FOR_EACH (const Component, component, first->len == second->len ? first : NULL) {
        const Component *other = list_item(second, component_index);
        if (!text_is(component->names.package, other->names.package))
            return FALSE;
    }
    return first->len == second->len;
}

static char *describe_flags(const Component *component)
{
    g_autoptr(GPtrArray) words = strings_new();
    strings_extend(words, component->total.flags);
    FOR_EACH (const Pair, pass, component->total.passes) {
        strings_addf(words, "pass %s", pass->name);
        strings_extend(words, pass->values);
    }
    return strings_join(words, "\n");
}

/* NULL if they are the same. */
static const char *find_difference(const Component *first, const Component *second)
{
    if (!text_is(first->compiler->cc, second->compiler->cc))
        return "compilers";
    if (!are_same_packages(first->uses, second->uses) ||
        !are_same_packages(first->build_uses, second->build_uses))
        return "dependencies";
    g_autofree char *flags = describe_flags(first);
    g_autofree char *others = describe_flags(second);
    return text_is(flags, others) ? NULL : "flags";
}

static gboolean check_same(const Component *first, const Component *second, GError **error)
{
    if (!text_is(first->name, second->name))
        return report_same_name(first, second, first->names.package, error);
    const char *difference = find_difference(first, second);
    return !difference ||
           fail(error, ERROR_INPUT,
                "%s: two builds of %s with different %s would share the name %s\nRun them one by "
                "one, and give one a --variant.",
                second->entry->fragment.where, second->name, difference, second->names.package);
}

gboolean plans_check_names(const GPtrArray *plans, GError **error)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const Plan, plan, plans) {
        FOR_EACH (Component, component, plan->components) {
            char *key = g_strjoin("/", plan->target->distro->name, component->names.package, NULL);
            const Component *other = g_hash_table_lookup(owners, key);
            g_hash_table_insert(owners, key, component);
            if (other && component->is_shipped && !check_same(other, component, error))
                return FALSE;
        }
    }
    return TRUE;
}
