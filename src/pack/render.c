#include "pack/render.h"

#include "base/files.h"
#include "base/template.h"

#include <string.h>
#include <sys/stat.h>

const char *render_template(const Plan *plan, const char *name, Json *values, Escape escape,
                            GError **error)
{
    const char *path = catalog_find(plan->catalog, DATA_TEMPLATE, name, error);
    g_autofree char *text = path ? file_read(path, NULL, error) : NULL;
    return text ? arena_take(plan->arena, template_render(text, values, escape, path, error))
                : NULL;
}

StagedFile *generated_file(Arena *arena, const char *name, const char *text)
{
    StagedFile *file = arena_new0(arena, StagedFile);
    *file = (StagedFile){.name = arena_copy(arena, name),
                         .text = text,
                         .mode = S_IFREG | 0644,
                         .size = (gint64)strlen(text)};
    return file;
}
