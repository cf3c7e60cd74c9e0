#include "plan/commands.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/paths.h"
#include "plan/wrappers.h"

void component_add_build_values(const Component *component)
{
    Json *values = component->values;
    json_set(values, "source", BUILD_SOURCE);
    json_set(values, "stage", BUILD_STAGE);
    json_set(values, "jobs", JOBS_VALUE);
    json_set_number(values, "timestamp", component->target->options.timestamp);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        json_set(values, languages[i].name, component_compiler(component, &languages[i]));
}

gboolean build_spec_check_takes_flags(const BuildSpec *build, GError **error)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        FOR_EACH (const GPtrArray, command, build_spec_commands(build, phase)->of[phase])
            if (strings_contain(command, FLAGS_ARGUMENT))
                return TRUE;
    return fail(error, ERROR_INPUT,
                "%s: the build has flags, but none of its commands takes them\nTake the flags out, "
                "or add \"" FLAGS_ARGUMENT "\" to a command under 'commands'.",
                build->where);
}

/* A part has a prefix of its own. */
static Json *values_of(const Unit *unit)
{
    if (!unit->part)
        return json_object_get(unit->component->values);
    Json *values = json_object_new_object();
    json_object_iter member;
    json_object_object_foreachC (unit->component->values, member)
        json_object_object_add(values, member.key, json_object_get(member.val));
    json_set(values, "prefix", unit->prefix);
    return values;
}

/* First, so that the recipe's own win. */
static void add_gpu_flags(const Unit *unit, GPtrArray *flags)
{
    const BuildSystem *system = unit->build->system;
    FOR_EACH (const Sdk, sdk, system->gpu_arch_flag && !unit->part ? unit->component->sdks : NULL) {
        g_autofree char *list = strings_join(sdk->architectures, ";");
        if (*list)
            g_ptr_array_add(
                flags, build_system_gpu_flag(system, sdk->gpu->architectures.variable, list, NULL));
    }
}

static GPtrArray *add_command(const Unit *unit, const Pair *pass, Phase phase)
{
    Arena *arena = unit->component->target->arena;
    UnitCommand *command = arena_new0(arena, UnitCommand);
    *command = (UnitCommand){pass, phase, arena_strings(arena)};
    g_ptr_array_add(unit->commands, command);
    return command->argv;
}

static gboolean add_variables(const Unit *unit, const GPtrArray *variables, Json *values,
                              GError **error)
{
    Arena *arena = unit->component->target->arena;
    FOR_EACH (const Pair, variable, variables) {
        Pair *rendered = arena_new0(arena, Pair);
        *rendered = (Pair){variable->name, variable->where, NULL, arena_strings(arena)};
        if (!template_render_each(variable->values, values, variable->where, rendered->values,
                                  error))
            return FALSE;
        rendered->text = variable->text ? list_item(rendered->values, 0) : NULL;
        g_ptr_array_add(unit->env, rendered);
    }
    return TRUE;
}

gboolean unit_plan_env(Unit *unit, GError **error)
{
    const Component *component = unit->component;
    g_autoptr(Json) values = values_of(unit);
    unit->env = arena_list(component->target->arena);
    return add_variables(unit, unit->build->system->env, values, error) &&
           add_variables(unit, component->total.env, component->values, error);
}

static gboolean add_pass(const Unit *unit, const Pair *pass, gboolean is_last, GError **error)
{
    const BuildSpec *build = unit->build;
    g_autoptr(Json) values = values_of(unit);
    g_autoptr(GPtrArray) flags = strings_new();
    add_gpu_flags(unit, flags);
    guint before_pass = flags->len + unit->component->recipe_flags;
    strings_extend(flags, unit->flags);
    /* The stack and the site have the last word. */
    FOR_EACH (const char, flag, pass ? pass->values : NULL)
        g_ptr_array_insert(flags, (gint)(before_pass + flag_index), g_strdup(flag));
    if ((unit->flags->len || pass) && !build_spec_check_takes_flags(build, error))
        return FALSE;
    Phase end = build->runs_tests && is_last ? PHASE_COUNT : PHASE_TEST;
    for (Phase phase = 0; phase < end; phase++) {
        const Commands *commands = build_spec_commands(build, phase);
        FOR_EACH (const GPtrArray, command, commands->of[phase])
            if (!command_render(command, values, flags, commands->where,
                                add_command(unit, pass, phase), error))
                return FALSE;
    }
    return TRUE;
}

guint unit_pass_count(const Unit *unit)
{
    return list_item(unit->passes, 0) ? unit->passes->len : 1;
}

gboolean unit_plan_commands(Unit *unit, GError **error)
{
    unit->commands = arena_list(unit->component->target->arena);
    for (guint i = 0; i < unit_pass_count(unit); i++)
        if (!add_pass(unit, list_item(unit->passes, i), i + 1 == unit_pass_count(unit), error))
            return FALSE;
    return TRUE;
}
