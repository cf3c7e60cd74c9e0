#include "build/build.h"
#include "base/list.h"
#include "base/text.h"
#include "build/steps.h"

static gboolean has_prebuilt(const Recipe *recipe)
{
    FOR_EACH (const Part, part, recipe->parts)
        if (part->build.system->is_prebuilt)
            return TRUE;
    return recipe->build.system->is_prebuilt;
}

gboolean build_check_programs(const GPtrArray *components, GError **error)
{
    FOR_EACH (const Component, component, components)
        if (has_prebuilt(component->recipe))
            return program_require("patchelf", "it sets the run paths of a vendor's binaries",
                                   "Install the package patchelf.", error);
    return TRUE;
}

static void add_download(const Component *component, const Source *source, GPtrArray *downloads)
{
    Arena *arena = component->target->arena;
    const char *option = source == &component->source
                             ? arena_printf(arena, "--source %s=PATH, or ", component->name)
                             : "";
    Download *download = arena_new0(arena, Download);
    *download = (Download){
        .url = source->url,
        .checksum = source->sha256,
        .unreachable = ERROR_SOURCE_UNREACHABLE,
        .advice = arena_printf(arena, "To use your own copy of %s, give %s--source-dir DIR.",
                               source->file_name, option)};
    g_ptr_array_add(downloads, download);
}

void build_add_downloads(const GPtrArray *components, GPtrArray *downloads)
{
    FOR_EACH (const Component, component, components) {
        g_autoptr(GPtrArray) archives = source_archives(&component->source);
        FOR_EACH (const Source, source, archives)
            if (!source->path)
                add_download(component, source, downloads);
    }
}

static gboolean add_steps(const Builder *builder, Component *component, GHashTable *by_unit,
                          GPtrArray *steps, GError **error)
{
    Step *source = source_step_new(builder, component, error);
    if (!source)
        return FALSE;
    g_ptr_array_add(steps, source);
    FOR_EACH (Unit, unit, component->units) {
        Step *step = unit_step_new(builder, unit, source);
        g_ptr_array_add(step->after, source);
        FOR_EACH (const Unit, earlier, unit->after)
            g_ptr_array_add(step->after, g_hash_table_lookup(by_unit, earlier));
        g_hash_table_insert(by_unit, unit, step);
        g_ptr_array_add(steps, step);
    }
    return TRUE;
}

const GPtrArray *build_steps(const Builder *builder, const GPtrArray *components, GError **error)
{
    GPtrArray *steps = arena_list(builder->arena);
    g_autoptr(GHashTable) by_unit = g_hash_table_new(NULL, NULL);
    FOR_EACH (Component, component, components)
        if (!add_steps(builder, component, by_unit, steps, error))
            return NULL;
    return steps;
}

const GPtrArray *build_select(Arena *arena, const GPtrArray *steps, const GPtrArray *names,
                              GError **error)
{
    g_autoptr(GPtrArray) known = strings_new();
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    FOR_EACH (const Step, step, steps) {
        strings_add(known, step->slot.step, NULL);
        if (strings_contain(names, step->slot.step))
            list_add_once(wanted, step);
    }
    FOR_EACH (const char, name, names) {
        g_autofree char *advice = strings_contain(known, name) ? NULL : text_suggest(name, known);
        if (advice)
            return fail_null(error, ERROR_INPUT, "--only: this build has no step '%s'\n%s", name,
                             advice);
    }
    FOR_EACH (const Step, step, wanted)
        FOR_EACH (const Step, earlier, step->after)
            list_add_once(wanted, earlier);
    GPtrArray *in_order = arena_list(arena);
    FOR_EACH (Step, step, steps)
        if (g_ptr_array_find(wanted, step, NULL))
            g_ptr_array_add(in_order, step);
    return in_order;
}
