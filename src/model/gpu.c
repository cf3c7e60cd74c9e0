#include "model/gpu.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"

/* clang-format off */
static const Schema gpu_schema = {SCHEMA(Gpu,
    FIELD(Gpu, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Gpu, "summary", TEXT, summary, .required = TRUE),
    FIELD(Gpu, "libraries", STRINGS, libraries, .required = TRUE),
    FIELD(Gpu, "drivers", STRINGS, drivers),
    FIELD(Gpu, "expect", STRINGS, expect, .form = &form_relative),
    FIELD(Gpu, "version-files", PAIRS, version_files, .form = &form_relative),
    FIELD(Gpu, "runtime", TEXT, runtime, .required = TRUE))};
/* clang-format on */

GPtrArray *gpus_load_all(const Catalog *catalog, GError **error)
{
    GPtrArray *gpus = arena_list(catalog->arena);
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_GPU);
    FOR_EACH (const char, name, names) {
        const char *path = catalog_find(catalog, DATA_GPU, name, error);
        Gpu *gpu = path ? schema_read(catalog->arena, &gpu_schema, path, error) : NULL;
        if (!gpu)
            return NULL;
        g_ptr_array_add(gpus, gpu);
    }
    return gpus;
}

const Gpu *gpus_find_library(const GPtrArray *gpus, const char *soname)
{
    FOR_EACH (const Gpu, gpu, gpus)
        if (globs_match(gpu->libraries, soname))
            return gpu;
    return NULL;
}

gboolean gpu_check_sdk(const Gpu *gpu, const char *folder, const char *source, GError **error)
{
    FOR_EACH (const char, file, gpu->expect) {
        g_autofree char *path = path_join(folder, file);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, ERROR_INPUT,
                        "%s is no %s SDK: it has no %s\nGive --gpu-sdk the folder that holds the "
                        "SDK's include/ and lib/, development files included.",
                        source, gpu->summary, file);
    }
    return TRUE;
}

static char *read_version_file(const Pair *rule, const char *folder)
{
    g_autofree char *path = path_join(folder, rule->name);
    g_autofree char *text = file_read(path, NULL, NULL);
    g_autoptr(GPtrArray) pieces = strings_new();
    FOR_EACH (const char, regex, rule->values) {
        char *piece = text ? text_capture(text, regex) : NULL;
        if (!piece)
            return NULL;
        g_ptr_array_add(pieces, piece);
    }
    return strings_join(pieces, ".");
}

char *gpu_read_version(const Gpu *gpu, const char *folder, GError **error)
{
    FOR_EACH (const Pair, rule, gpu->version_files) {
        char *version = read_version_file(rule, folder);
        if (version)
            return version;
    }
    g_autoptr(GPtrArray) files = list_names(gpu->version_files);
    g_autofree char *names = strings_join(files, " or ");
    return fail_null(error, ERROR_INPUT,
                     "cannot tell the %s version in %s\nIt is read from %s; check that the SDK is "
                     "complete.",
                     gpu->summary, folder, names);
}
