#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "plan/checked_flags.h"
#include "plan/commands.h"
#include "plan/parts.h"

#include <string.h>

static gboolean gather_part_flags(const Component *component, const Part *part,
                                  const GPtrArray *fragments, GPtrArray *flags, GError **error)
{
    if (!plan_add_flags(component, part->build.flags, part->where, fragments, 0, flags, error))
        return FALSE;
    /* The main tree's configure would have passed these down, and now accepts them to no effect. */
    FOR_EACH (const char, flag, component->total.flags)
        if (globs_match(part->takes_flags, flag))
            strings_add(flags, flag, NULL);
    FOR_EACH (const Pair, more, component->total.part_flags)
        if (text_is(more->name, part->name) &&
            !template_render_each(more->values, component->values, more->where, flags, error))
            return FALSE;
    return TRUE;
}

/* The wrappers add them too. But configure chooses its own flags by these, and records them. */
static void add_compiler_flags(const Unit *unit)
{
    const BuildSpec *build = unit->build;
    const Component *component = unit->component;
    if (!build->system->takes_cflags || !build_spec_check_takes_flags(build, NULL))
        return;
    FOR_EACH (const Pair, given, component->target->options.compiler_flags) {
        g_autofree char *start = g_strconcat(given->name, "=", NULL);
        const char *own = NULL;
        FOR_EACH (const Pair, variable, unit->env)
            own = text_is(variable->name, given->name) ? variable->text : own;
        FOR_EACH (const char, flag, unit->flags)
            own = g_str_has_prefix(flag, start) ? flag + strlen(start) : own;
        /* Given any, configure no longer adds its -O2. */
        if (own)
            strings_addf(unit->flags, "%s%s %s", start, own, given->text);
        else
            strings_addf(unit->flags, "%s%s%s", start, build->optimizes ? "" : "-O2 ", given->text);
    }
}

static gboolean settle_commands(Unit *unit, const GPtrArray *fragments, GError **error)
{
    unit_plan_checked_flags(unit, fragments);
    if (!unit_plan_env(unit, error))
        return FALSE;
    add_compiler_flags(unit);
    return unit_plan_commands(unit, error);
}

static gboolean add_part_unit(const Plan *plan, Component *component, const Part *part,
                              const GPtrArray *fragments, GError **error)
{
    Arena *arena = plan->arena;
    Unit *unit = arena_new0(arena, Unit);
    *unit = (Unit){.name = arena_printf(arena, "%s/%s", component->name, part->name),
                   .component = component,
                   .part = part,
                   .prefix = json_get_text(component->values, "bundled"),
                   .build = &part->build,
                   .flags = arena_strings(arena),
                   .expect = part->expect,
                   .remove = part->remove,
                   .license_files = part->license_files,
                   .after = arena_list(arena)};
    FOR_EACH (const Unit, earlier, component->units)
        if (strings_contain(part->after, earlier->part->name))
            list_add_once(unit->after, earlier);
    g_ptr_array_add(component->units, unit);
    return gather_part_flags(component, part, fragments, unit->flags, error) &&
           settle_commands(unit, fragments, error);
}

gboolean plan_add_units(const Plan *plan, Component *component, const GPtrArray *fragments,
                        GError **error)
{
    component->units = arena_list(plan->arena);
    FOR_EACH (const Part, part, component->recipe->parts)
        if (!strings_contain(component->total.omit_parts, part->name) &&
            !add_part_unit(plan, component, part, fragments, error))
            return FALSE;
    Unit *unit = arena_new0(plan->arena, Unit);
    *unit = (Unit){.name = component->name,
                   .component = component,
                   .prefix = component->names.prefix,
                   .build = &component->recipe->build,
                   .flags = component->total.flags,
                   .passes = component->total.passes,
                   .expect = component->total.expect,
                   .remove = component->total.remove,
                   .license_files = component->recipe->license_files,
                   .beside = arena_list(plan->arena),
                   .after = arena_list(plan->arena)};
    g_autoptr(GPtrArray) inputs = component_inputs(component);
    FOR_EACH (const Component, used, inputs) {
        g_ptr_array_add(unit->after, list_item(used->units, used->units->len - 1));
        /* It may have parts that it did not wait for. */
        FOR_EACH (const Unit, part, used->units)
            list_add_once(unit->after, part);
    }
    FOR_EACH (const Unit, part, component->units) {
        Pair *programs = list_find(component->total.beside, part->part->name);
        if (programs)
            g_ptr_array_add(unit->beside, programs);
        else
            list_add_once(unit->after, part);
    }
    g_ptr_array_add(component->units, unit);
    return settle_commands(unit, fragments, error);
}
