#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/paths.h"
#include "plan/commands.h"
#include "plan/parts.h"

#include <string.h>

Json *component_values(const Component *component)
{
    Arena *arena = component->target->arena;
    Json *values = arena_own(arena, json_object_new_object(), json_release);
    json_set(values, "name", component->name);
    json_set(values, "version", component->version->name);
    json_set(values, "flavour", component->names.flavour);
    json_set(values, "prefix", component->names.prefix);
    json_set(values, "bundled", arena_printf(arena, "%s/" BUNDLED_FOLDER, component->names.prefix));
    json_set(values, "sysconfdir", component->names.config_folder);
    json_set(values, "sysconfroot",
             arena_printf(arena, SITE_CONFIG_TOP "/%s", component->names.flavour));
    Json *views = json_add_object(values, "gpu");
    Json *runtimes = json_add_object(values, "gpu-runtime");
    Json *toolkits = json_add_object(values, "toolkit");
    FOR_EACH (const Gpu, gpu, component->target->gpus) {
        const Sdk *sdk = sdks_find(component->sdks, gpu->name);
        json_set(views, gpu->name, sdk ? sdk->view : NULL);
        json_set(runtimes, gpu->name, !sdk ? NULL : sdk->runtime ? sdk->runtime : "/usr");
        const char *toolkit = sdk ? component_toolkit(component, sdk) : NULL;
        json_set(toolkits, gpu->name, toolkit || !sdk ? toolkit : sdk->view);
    }
    component_add_architectures(component, values);
    Json *prefixes = json_add_object(values, "uses");
    g_autoptr(GPtrArray) inputs = component_inputs(component);
    FOR_EACH (const Component, used, inputs) {
        const Sdk *sdk = component_source_sdk(used);
        json_set(prefixes, used->name, sdk ? sdk->view : used->names.prefix);
    }
    FOR_EACH (const Pair, alias, component->aliases)
        json_set(prefixes, alias->name, component_find_used(component, alias->name)->names.prefix);
    return values;
}

static gboolean add_patches(const Catalog *catalog, const Fragment *fragment, GPtrArray *patches,
                            GError **error)
{
    FOR_EACH (const char, patch, fragment->patches) {
        g_autofree char *path = fragment_find_patch(catalog, fragment, patch, error);
        if (!path)
            return FALSE;
        strings_add(patches, path, NULL);
    }
    return TRUE;
}

/* The root is solved before the compiler's and the SDK's versions are known. */
static gboolean check_needs_were_planned(const Component *component, const GPtrArray *needs,
                                         const Fragment *fragment, GError **error)
{
    FOR_EACH (const char, need, needs)
        if (distro_has_need(component->target->distro, need) &&
            !list_find(component->root->needs, need) && !list_find(component->sdk_needs, need))
            return fail(error, ERROR_INPUT,
                        "%s: 'needs' cannot depend on the compiler's or the SDK's version\nMove "
                        "'%s' under a wider condition.",
                        fragment->where, need);
    return TRUE;
}

static gboolean check_uses_were_planned(const Component *component, const GPtrArray *uses,
                                        const Fragment *fragment, GError **error)
{
    FOR_EACH (const char, name, uses)
        if (!component_find_used(component, name))
            return fail(error, ERROR_INPUT,
                        "%s: 'uses' cannot depend on another component, nor on the compiler's or "
                        "the SDK's version\nMove '%s' under a wider condition.",
                        fragment->where, name);
    return TRUE;
}

static gboolean add_requires(const Plan *plan, const GPtrArray *needs, const char *where,
                             GPtrArray *packages, GError **error)
{
    FOR_EACH (const char, need, needs)
        if (!need_check(plan->target->catalog, need, where, error) ||
            !distro_add_packages(plan->target->distro, need, where, packages, error))
            return FALSE;
    return TRUE;
}

static gboolean add_system_requires(const Plan *plan, const Component *component,
                                    const BuildSpec *build, GError **error)
{
    return add_requires(plan, build->system->runtime_requires, build->system->where,
                        component->total.runtime_requires, error);
}

static gboolean check_is_part(const Component *component, const char *name, const char *where,
                              GError **error)
{
    if (list_find(component->recipe->parts, name))
        return TRUE;
    g_autoptr(GPtrArray) known = list_names(component->recipe->parts);
    g_autofree char *advice = text_suggest(name, known);
    return fail(error, ERROR_INPUT, "%s: %s has no part '%s'\n%s", where, component->name, name,
                advice);
}

static gboolean add_part_words(Component *component, const Fragment *fragment, GError **error)
{
    FOR_EACH (Pair, flags, fragment->part_flags) {
        if (!check_is_part(component, flags->name, flags->where, error))
            return FALSE;
        g_ptr_array_add(component->total.part_flags, flags);
    }
    FOR_EACH (const char, name, fragment->omit_parts)
        if (!check_is_part(component, name, fragment->where, error))
            return FALSE;
    FOR_EACH (Pair, part, fragment->beside) {
        if (!check_is_part(component, part->name, part->where, error))
            return FALSE;
        FOR_EACH (const char, program, part->values)
            if (!form_check(&form_relative, part->where, program, error))
                return FALSE;
        g_ptr_array_add(component->total.beside, part);
    }
    strings_merge(component->total.omit_parts, fragment->omit_parts);
    return TRUE;
}

static gboolean add_passes(Component *component, const GPtrArray *fragments, guint index,
                           GError **error)
{
    Arena *arena = component->target->arena;
    const Fragment *fragment = list_item(fragments, index);
    FOR_EACH (const Pair, written, fragment->passes) {
        Pair *pass = list_find(component->total.passes, written->name);
        if (!pass) {
            pass = arena_new0(arena, Pair);
            *pass = (Pair){written->name, written->where, NULL, arena_strings(arena)};
            g_ptr_array_add(component->total.passes, pass);
        }
        if (!plan_add_flags(component, written->values, written->where, fragments, index + 1,
                            pass->values, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean drop_variables(Component *component, const Fragment *fragment, GError **error)
{
    const GPtrArray *all = component->recipe->module.set;
    FOR_EACH (const char, name, fragment->drop_variables) {
        Pair *variable = list_find(all, name);
        if (!variable) {
            g_autoptr(GPtrArray) known = list_names(all);
            g_autofree char *advice = text_suggest(name, known);
            return fail(error, ERROR_INPUT, "%s: the module of %s sets no %s\n%s", fragment->where,
                        component->name, name, advice);
        }
        g_ptr_array_remove(component->variables, variable);
    }
    return TRUE;
}

static gboolean add_prepare(Component *component, const Fragment *fragment, GError **error)
{
    FOR_EACH (const GPtrArray, command, fragment->prepare) {
        GPtrArray *argv = arena_strings(component->target->arena);
        g_ptr_array_add(component->total.prepare, argv);
        if (!template_render_each(command, component->values, fragment->where, argv, error))
            return FALSE;
        FOR_EACH (const char, word, argv)
            if (strstr(word, JOBS_VALUE))
                return fail(error, ERROR_INPUT,
                            "%s: " JOBS_VALUE " has no value under 'prepare'\nMove the command to "
                            "'commands' under 'build'.",
                            fragment->where);
    }
    return TRUE;
}

static gboolean add_other_names(Component *component, const Fragment *fragment, GError **error)
{
    Fragment *total = &component->total;
    strings_merge(total->spack_provides, fragment->spack_provides);
    strings_merge(total->easybuild, fragment->easybuild);
    if (!fragment->spack)
        return TRUE;
    g_autofree char *words =
        template_render(fragment->spack, component->values, escape_none, fragment->where, error);
    if (words)
        total->spack = arena_take(component->target->arena,
                                  g_strjoin(" ", total->spack ? total->spack : "", words, NULL));
    return words != NULL;
}

static gboolean add_fragment(const Plan *plan, Component *component, const GPtrArray *fragments,
                             guint index, GError **error)
{
    const Fragment *fragment = list_item(fragments, index);
    Fragment *total = &component->total;
    Json *values = component->values;
    const char *where = fragment->where;
    if (!plan_check_refusal(component, fragment, error))
        return FALSE;
    if (fragment == &component->entry->fragment)
        component->recipe_flags = total->flags->len;
    if (fragment->note)
        event_note_once("%s: %s", component->name, fragment->note);
    FOR_EACH (Pair, texts, fragment->expect_in)
        g_ptr_array_add(total->expect_in, texts);
    FOR_EACH (Pair, variable, fragment->env)
        g_ptr_array_add(total->env, variable);
    strings_merge(total->remove, fragment->remove);
    strings_merge(total->keep_files, fragment->keep_files);
    strings_merge(total->config_links, fragment->config_links);
    strings_merge(total->split.runtime, fragment->split.runtime);
    strings_merge(total->split.devel, fragment->split.devel);
    strings_merge(total->split.doc, fragment->split.doc);
    strings_merge(total->split.gpu, fragment->split.gpu);
    strings_merge(total->build_records, fragment->build_records);
    strings_merge(total->opens_gpu, fragment->opens_gpu);
    strings_merge(total->links_gpu, fragment->links_gpu);
    strings_merge(total->device_code, fragment->device_code);
    return add_prepare(component, fragment, error) &&
           check_needs_were_planned(component, fragment->needs, fragment, error) &&
           check_needs_were_planned(component, fragment->build_needs, fragment, error) &&
           drop_variables(component, fragment, error) &&
           check_uses_were_planned(component, fragment->uses, fragment, error) &&
           check_uses_were_planned(component, fragment->build_uses, fragment, error) &&
           add_part_words(component, fragment, error) &&
           add_passes(component, fragments, index, error) &&
           add_other_names(component, fragment, error) &&
           plan_add_flags(component, fragment->flags, where, fragments, index + 1, total->flags,
                          error) &&
           template_render_each(fragment->expect, values, where, total->expect, error) &&
           add_patches(plan->target->catalog, fragment, total->patches, error) &&
           add_requires(plan, fragment->runtime_requires, where, total->runtime_requires, error) &&
           add_requires(plan, fragment->devel_requires, where, total->devel_requires, error);
}

static gboolean add_up_fragments(const Plan *plan, Component *component, GError **error)
{
    const Recipe *recipe = component->recipe;
    schema_init(plan->arena, &fragment_schema, &component->total);
    component->gpu_expect = arena_strings(plan->arena);
    component->variables = arena_list(plan->arena);
    FOR_EACH (Pair, variable, recipe->module.set)
        g_ptr_array_add(component->variables, variable);
    GPtrArray *fragments = plan_fragments(plan, component, TRUE, error);
    GPtrArray *without_gpu = fragments && component->sdks->len
                                 ? plan_fragments(plan, component, FALSE, error)
                                 : fragments;
    if (!without_gpu || !plan_add_flags(component, recipe->build.flags, recipe->fragment.where,
                                        fragments, 0, component->total.flags, error))
        return FALSE;
    FOR_EACH (const Fragment, fragment, fragments) {
        if (!add_fragment(plan, component, fragments, fragment_index, error))
            return FALSE;
        if (!g_ptr_array_find(without_gpu, fragment, NULL) &&
            !template_render_each(fragment->expect, component->values, fragment->where,
                                  component->gpu_expect, error))
            return FALSE;
    }
    FOR_EACH (const Part, part, recipe->parts)
        if (!strings_contain(component->total.omit_parts, part->name) &&
            !add_system_requires(plan, component, &part->build, error))
            return FALSE;
    if (!add_system_requires(plan, component, &recipe->build, error))
        return FALSE;
    /* Whoever compiles against it needs the compiler that its wrappers name. */
    if (component->total.devel_requires->len)
        strings_merge(component->total.devel_requires, component->compiler->packages);
    component->is_application = recipe->build.system->takes_module_variables;
    FOR_EACH (const Component, used, component->uses)
        component->is_application |=
            used->recipe->provides->len || component->aliases->len || used->is_application;
    return plan_add_units(plan, component, fragments, error);
}

static gboolean check_names_no_build_tool(const Component *component, const GPtrArray *variables,
                                          GError **error)
{
    FOR_EACH (const Pair, variable, component->build_uses->len ? variables : NULL) {
        g_autoptr(GPtrArray) texts = strings_new();
        template_render_each(variable->values, component->values, variable->where, texts, NULL);
        FOR_EACH (const char, text, texts)
            FOR_EACH (const Component, tool, component->build_uses)
                if (!list_find(component->uses, tool->name) && strstr(text, tool->names.prefix))
                    return fail(error, ERROR_INPUT,
                                "%s: %s names %s, which is only for the build\nMove %s from "
                                "'build-uses' to 'uses'.",
                                variable->where, variable->name, tool->name, tool->name);
    }
    return TRUE;
}

/* A mistyped {{name}} should not wait for the end of the build. */
static gboolean check_module(const Component *component, const GPtrArray *variables, GError **error)
{
    return variables_check(variables, component->values, error) &&
           check_names_no_build_tool(component, variables, error);
}

static gboolean bind_sdk(const Plan *plan, Sdk *sdk, GError **error)
{
    if (!plan_bind_sdk(plan, sdk, error) || !plan_bind_architectures(plan, sdk, error))
        return FALSE;
    FOR_EACH (Sdk, variant, sdk->variants) {
        variant->runtime = sdk->runtime;
        variant->run_paths = sdk->run_paths;
        variant->architectures = sdk->architectures;
    }
    return TRUE;
}

gboolean plan_bind(Plan *plan, GError **error)
{
    if (!plan_follow_sdks(plan, error))
        return FALSE;
    FOR_EACH (Sdk, sdk, plan->target->sdks)
        if (!bind_sdk(plan, sdk, error))
            return FALSE;
    if (!plan_bind_names(plan, error))
        return FALSE;
    FOR_EACH (Component, component, plan->components) {
        const ModuleSpec *module = &component->recipe->module;
        component->values = component_values(component);
        if (!check_module(component, module->set, error) ||
            !check_module(component, module->prepend, error))
            return FALSE;
        /* Only now: a module must name none of these. */
        component_add_build_values(component);
        if (!variables_check(component->recipe->dependent_env, component->values, error) ||
            !add_up_fragments(plan, component, error))
            return FALSE;
    }
    return TRUE;
}
