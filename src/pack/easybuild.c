#include "pack/easybuild.h"

#include "base/list.h"
#include "model/spack_spec.h"
#include "pack/external_software.h"

/* Names and paths have no character that this format would need quoted. */
static void add_section(GString *text, const char *module, const char *own_name,
                        const GPtrArray *given, Installed installed)
{
    g_autoptr(GPtrArray) names = strings_new();
    strings_merge(names, given);
    if (names->len == 0)
        strings_add(names, own_name, NULL);
    if (!installed.version || strings_contain(given, NOT_HANDED_ON))
        return;
    g_autofree char *listed = strings_join(names, ", ");
    g_string_append_printf(text, "\n[%s]\nname = %s\nversion = ", module, listed);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", installed.version);
    g_string_append_printf(text, "\nprefix = %s\n", installed.prefix);
}

static gboolean add_compiler(GString *text, const Plan *plan, GError **error)
{
    const Compiler *compiler = plan->compiler;
    OtherNames names;
    if (!compiler_other_names(plan->target, compiler, &names, error))
        return FALSE;
    const char *version = root_spec_compiler_version(list_item(plan->roots, 0));
    add_section(text, compiler->module, compiler->name, names.easybuild,
                installed_compiler(plan->target, compiler, version));
    return TRUE;
}

char *easybuild_describe(const Staged *staged, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (staged->plan->compiler->module && !add_compiler(text, staged->plan, error))
        return NULL;
    /* Flat names need no other module first, and no two builds share one. */
    FOR_EACH (const Component, component, staged->components)
        add_section(text, component->names.module, component->name, component->total.easybuild,
                    installed_component(component));
    return g_strdup(text->str);
}
