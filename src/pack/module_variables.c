#include "pack/module_variables.h"

#include "base/files.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/paths.h"
#include "pack/generated.h"
#include "plan/places.h"

#include <string.h>

static Json *add_variable(Json *list, const char *variable, const char *value)
{
    Json *item = json_append_object(list);
    json_set(item, "variable", variable);
    json_set(item, "value", value);
    return item;
}

void module_variables_prepend(Json *values, const char *variable, const char *folder)
{
    add_variable(json_get(values, "prepend"), variable, folder);
}

/* Backwards, so that what is listed first ends up first. */
void module_variables_prepend_all(Json *values, const char *variable, const GPtrArray *folders)
{
    for (guint i = folders->len; i-- > 0;)
        module_variables_prepend(values, variable, list_item(folders, i));
}

/* The names by which a program may need the libraries in a folder. */
static GPtrArray *list_sonames(const Staged *staged, const Component *component, const char *folder)
{
    GPtrArray *sonames = strings_new();
    FOR_EACH (const Unit, unit, component->units) {
        g_autofree char *on_host = path_in_root(unit->tree, folder);
        g_autoptr(GPtrArray) names = on_host ? folder_list(on_host) : NULL;
        FOR_EACH (const char, name, names) {
            g_autofree char *path = path_join(folder, name);
            const StagedFile *file = staged_follow(staged, path, NULL);
            if (!file || !file->elf || !strstr(name, ".so"))
                continue;
            /* Neither the linker's libz.so nor libz.so.1.3, beside libz.so.1. */
            const char *soname = file->elf->soname ? file->elf->soname : name;
            g_autofree char *longer = g_strconcat(soname, ".", NULL);
            if (text_is(name, soname) ||
                !(g_str_has_suffix(name, ".so") || g_str_has_prefix(name, longer)))
                strings_add_once(sonames, name);
        }
    }
    return sonames;
}

/* Only the node knows its libraries. So the module gets the sonames in each folder of
 * LD_LIBRARY_PATH, and leaves the folder out on a node that has one of them. On every node, the
 * programs that users link get a run path to it. */
static void prepend_folder(const Staged *staged, const Component *component, const char *variable,
                           const char *folder, Json *values)
{
    Json *item = add_variable(json_get(values, "prepend"), variable, folder);
    if (!text_is(variable, LIBRARY_VARIABLE))
        return;
    g_autoptr(GPtrArray) sonames = list_sonames(staged, component, folder);
    json_set_strings(item, "sonames", sonames);
    json_set_flag(item, "may-shadow", sonames->len > 0);
    g_autofree char *linker = path_join(component->names.prefix, LINKS_FOLDER, "bin");
    /* share may be a link, and a package cannot have files below one. */
    const Unit *unit = list_item(component->units, component->units->len - 1);
    g_autofree char *on_host = path_in_root(unit->tree, linker);
    if (sonames->len && on_host)
        json_set(values, "linker-folder", on_host + strlen(unit->tree));
}

static void add_system_folders(const Distro *distro, Json *values)
{
    const char *multiarch = pairs_text(distro->values, "multiarch");
    g_autoptr(GPtrArray) folders = strings_new();
    FOR_EACH (const char, glob, distro->library_folders)
        g_ptr_array_add(folders,
                        multiarch ? text_replace(glob, "*-linux-gnu", multiarch) : g_strdup(glob));
    json_set_strings(values, "system-folders", folders);
}

/* `paths` are Pairs: a variable, and its folders. */
static GPtrArray *folders_of(Arena *arena, GPtrArray *paths, const char *variable)
{
    Pair *row = list_find(paths, variable);
    if (!row) {
        row = arena_new0(arena, Pair);
        *row = (Pair){.name = variable, .values = arena_strings(arena)};
        g_ptr_array_add(paths, row);
    }
    return row->values;
}

/* The recipe's folders come before the conventional ones. */
static GPtrArray *list_paths(Arena *arena, const Component *component, GError **error)
{
    GPtrArray *paths = arena_list(arena);
    FOR_EACH (const Pair, row, component->recipe->module.prepend) {
        g_autoptr(GPtrArray) folders = strings_new();
        if (!template_render_each(row->values, component->values, row->where, folders, error))
            return NULL;
        strings_merge(folders_of(arena, paths, row->name), folders);
    }
    FOR_EACH (const Pair, row, component->target->defaults->module_paths)
        FOR_EACH (const Unit, unit, component->units)
            places_find(row->values, unit->tree, component->names.prefix,
                        folders_of(arena, paths, row->name));
    g_autoptr(GPtrArray) links = strings_split(LINKS_FOLDER "/" LOADER_LINKS, " ");
    FOR_EACH (const Unit, unit, component->units)
        places_find(links, unit->tree, component->names.prefix,
                    folders_of(arena, paths, LIBRARY_VARIABLE));
    return paths;
}

static gboolean add_paths(const Staged *staged, const Component *component, Json *values,
                          GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *paths = list_paths(arena, component, error);
    g_autoptr(GPtrArray) with_default = strings_new();
    FOR_EACH (const Pair, row, paths) {
        for (guint i = row->values->len; i-- > 0;)
            prepend_folder(staged, component, row->name, list_item(row->values, i), values);
        if (row->values->len && places_has_default(row->name))
            strings_add(with_default, row->name, NULL);
    }
    json_set_strings(values, "with-default", with_default);
    add_system_folders(component->target->distro, values);
    return paths != NULL;
}

static gboolean add_recipe_variables(const Component *component, Json *values, GError **error)
{
    FOR_EACH (const Pair, variable, component->variables) {
        g_autofree char *value =
            template_render(variable->text, component->values, escape_none, variable->where, error);
        if (!value)
            return FALSE;
        add_variable(json_get(values, "set"), variable->name, value);
    }
    return TRUE;
}

gboolean module_variables_add(const Staged *staged, const Component *component, Json *values,
                              GError **error)
{
    json_add_array(values, "prepend");
    json_add_array(values, "set");
    if (!add_paths(staged, component, values, error) ||
        !add_recipe_variables(component, values, error))
        return FALSE;
    FOR_EACH (const Pair, variable, staged->plan->target->options.module_variables)
        add_variable(json_get(values, "set"), variable->name, variable->text);
    return TRUE;
}

gboolean module_variables_add_linker(const Plan *plan, Json *values, GPtrArray *files,
                                     GError **error)
{
    const char *folder = json_get_text(values, "linker-folder");
    if (!folder)
        return TRUE;
    json_set(values, "links", strchr(LINKS_FOLDER, '/') + 1);
    const char *text = catalog_render(plan->target->catalog, "ld.sh", values, escape_shell, error);
    if (!text)
        return FALSE;
    g_autofree char *name = path_join(folder, "ld");
    StagedFile *script = generated_file(plan->arena, name, text);
    script->mode |= 0111;
    g_ptr_array_add(files, script);
    return TRUE;
}
