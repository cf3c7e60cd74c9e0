#include "pack/external_software.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

/* What follows a '+' says where the sources are from, and Spack would read it as a variant. */
static const char *upstream_version(Arena *arena, const char *version)
{
    g_autofree char *plain = version ? g_strndup(version, strcspn(version, "+")) : NULL;
    return plain ? arena_take(arena, text_replace(plain, "~", "")) : NULL;
}

Installed installed_component(const Component *component)
{
    /* An SDK's extra stays in the SDK. */
    const Sdk *sdk = component_source_sdk(component);
    return (Installed){upstream_version(component->target->arena, component->version->name),
                       !sdk           ? component->names.prefix
                       : sdk->runtime ? sdk->runtime
                                      : "/usr"};
}

Installed installed_compiler(const Target *target, const Compiler *compiler, const char *version)
{
    Arena *arena = target->arena;
    /* A portable root's compiler only stands in for the one on the nodes. */
    if (target->root_kind == ROOT_PORTABLE && !compiler->version)
        version = compiler->is_system ? target->distro->gcc : compiler->release;
    g_autofree char *programs = g_path_get_dirname(compiler->cc);
    return (Installed){upstream_version(arena, version),
                       arena_take(arena, g_path_get_dirname(programs))};
}

gboolean compiler_other_names(const Target *target, const Compiler *compiler, OtherNames *names,
                              GError **error)
{
    *names = compiler->other_names;
    if (!strings_contain(target->compilers, compiler->name))
        return TRUE;
    const CompilerFile *file = compiler_file_load(target->catalog, compiler->name, error);
    if (file && !names->spack) {
        names->spack = file->other_names.spack;
        names->spack_fortran =
            names->spack_fortran ? names->spack_fortran : file->other_names.spack_fortran;
    }
    if (file && !list_item(names->easybuild, 0))
        names->easybuild = file->other_names.easybuild;
    return file != NULL;
}
