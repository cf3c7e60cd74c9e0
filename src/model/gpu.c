#include "model/gpu.h"

#include "base/error.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/condition.h"
#include "model/forms.h"
#include "model/schemas.h"
#include "model/spack_spec.h"

#define SERIES "^([0-9]+\\.[0-9]+)"

typedef struct {
    const char *name;
    GPtrArray *values; /* Pairs, for {{...}} in the offer's `sdk` */
    const char *when;  /* narrows the offer's */
    const char *default_release;
} Platform;

/* One family of a vendor's repositories. */
typedef struct {
    const char *name;
    const char *where;
    const char *when;         /* a condition on `version` */
    GPtrArray *platforms;     /* Platforms */
    GPtrArray *architectures; /* Pairs: the kernel's name, and the vendor's or further values */
    const YamlNode *sdk;      /* SdkPackages, as a template */
} Offer;

/* clang-format off */
static const Schema platform_schema = {SCHEMA(Platform,
    FIELD(Platform, "values", PAIRS, values),
    FIELD(Platform, "when", TEXT, when),
    FIELD(Platform, "default", TEXT, default_release, .form = &form_sdk_release))};

static const Schema offer_schema = {SCHEMA(Offer,
    FIELD(Offer, NULL, WHERE, where),
    FIELD(Offer, "when", TEXT, when, .required = TRUE),
    FIELD(Offer, "platforms", MAP, platforms, .required = TRUE, .schema = &platform_schema),
    FIELD(Offer, "architectures", OPTIONS, architectures, .required = TRUE),
    FIELD(Offer, "sdk", NODE, sdk, .required = TRUE))};

static const Schema architecture_schema = {.shorthand = "since", SCHEMA(GpuArchitecture,
    FIELD(GpuArchitecture, "since", TEXT, since, .form = &form_version),
    FIELD(GpuArchitecture, "before", TEXT, before, .form = &form_version))};

static const Schema architectures_schema = {SCHEMA(GpuArchitectures,
    FIELD(GpuArchitectures, NULL, WHERE, where),
    FIELD(GpuArchitectures, "variable", TEXT, variable, .required = TRUE, .form = &form_variable),
    FIELD(GpuArchitectures, "word", TEXT, word, .required = TRUE),
    FIELD(GpuArchitectures, "flag", TEXT, flag),
    FIELD(GpuArchitectures, "known", MAP, known, .required = TRUE, .schema = &architecture_schema),
    FIELD(GpuArchitectures, "defaults", PAIRS, defaults))};

static const Schema extra_schema = {SCHEMA(GpuExtra,
    FIELD(GpuExtra, "libraries", STRINGS, libraries),
    FIELD(GpuExtra, "needs", STRINGS, needs, .form = &form_name),
    FIELD(GpuExtra, "expect", STRINGS, expect, .required = TRUE, .form = &form_relative))};

static const Schema spack_schema = {SCHEMA(GpuSpackPackage,
    FIELD(GpuSpackPackage, "folder", TEXT, folder, .form = &form_relative),
    FIELD(GpuSpackPackage, "c", TEXT, cc, .form = &form_relative),
    FIELD(GpuSpackPackage, "cxx", TEXT, cxx, .form = &form_relative))};

const Schema gpu_schema = {SCHEMA(Gpu,
    FIELD(Gpu, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Gpu, "summary", TEXT, summary, .required = TRUE),
    FIELD(Gpu, "stands-in-for", TEXT, stands_in_for, .form = &form_name),
    FIELD(Gpu, "libraries", STRINGS, libraries, .required = TRUE),
    FIELD(Gpu, "drivers", STRINGS, drivers),
    FIELD(Gpu, "expect", STRINGS, expect, .required = TRUE, .form = &form_relative),
    FIELD(Gpu, "extras", MAP, extras, .form = &form_name, .schema = &extra_schema),
    FIELD(Gpu, "links", PAIRS, links, .form = &form_name),
    FIELD(Gpu, "include-folders", STRINGS, include_folders),
    FIELD(Gpu, "library-folders", STRINGS, library_folders),
    FIELD(Gpu, "version-files", PAIRS, version_files, .form = &form_relative),
    FIELD(Gpu, "runtime", TEXT, runtime, .required = TRUE),
    FIELD(Gpu, "installed", STRINGS, installed),
    FIELD(Gpu, "compiler", TEXT, compiler, .form = &form_name),
    FIELD(Gpu, "device", TEXT, device),
    FIELD(Gpu, "devices", STRINGS, devices),
    FIELD(Gpu, "variables", PAIRS, variables, .form = &form_variable),
    FIELD(Gpu, "spack", MAP, spack, .form = &form_spack_name, .schema = &spack_schema),
    FIELD(Gpu, "architectures", RECORD, architectures, .schema = &architectures_schema),
    FIELD(Gpu, "default", TEXT, default_release, .form = &form_sdk_release),
    FIELD(Gpu, "releases", STRINGS, releases, .form = &form_sdk_release),
    FIELD(Gpu, "values", OPTIONS, values),
    FIELD(Gpu, "mirrors", PAIRS, mirrors, .form = &form_name),
    FIELD(Gpu, "offers", MAP, offers, .schema = &offer_schema))};
/* clang-format on */

const GpuExtra *gpu_extra_of(const Gpu *gpu, const char *soname)
{
    FOR_EACH (const GpuExtra, extra, gpu->extras)
        if (globs_match(extra->libraries, soname))
            return extra;
    return NULL;
}

void gpu_add_extra(const Gpu *gpu, const char *name, GPtrArray *names)
{
    const GpuExtra *extra = list_find(gpu->extras, name);
    if (!extra || strings_contain(names, name))
        return;
    strings_add(names, name, NULL);
    FOR_EACH (const char, need, extra->needs)
        gpu_add_extra(gpu, need, names);
}

gboolean gpu_has_library(const Gpu *gpu, const char *soname)
{
    return gpu_extra_of(gpu, soname) || globs_match(gpu->libraries, soname);
}

static gboolean check_extras(const Gpu *gpu, const char *path, GError **error)
{
    FOR_EACH (const GpuExtra, extra, gpu->extras)
        FOR_EACH (const char, need, extra->needs)
            if (!list_find(gpu->extras, need))
                return fail(error, ERROR_INPUT,
                            "%s: the extra %s needs '%s', which is not under 'extras'\nAdd it "
                            "there, or correct the name.",
                            path, extra->name, need);
    return TRUE;
}

GPtrArray *gpus_load_all(const Catalog *catalog, GError **error)
{
    GPtrArray *gpus = arena_list(catalog->arena);
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_GPU);
    FOR_EACH (const char, name, names) {
        const char *path = catalog_find(catalog, DATA_GPU, name, error);
        Gpu *gpu = path ? schema_read(catalog->arena, &gpu_schema, path, error) : NULL;
        if (!gpu || !check_extras(gpu, path, error))
            return NULL;
        if (gpu->include_folders->len == 0)
            strings_add(gpu->include_folders, "include", NULL);
        if (gpu->library_folders->len == 0)
            strings_add(gpu->library_folders, "lib", NULL);
        g_ptr_array_add(gpus, gpu);
    }
    return gpus;
}

static const Platform *find_platform(const Offer *offer, GpuTarget target)
{
    gboolean is_served = target.platform && list_find(offer->architectures, target.architecture);
    return is_served ? list_find(offer->platforms, target.platform) : NULL;
}

const char *gpu_default_release(const Gpu *gpu, GpuTarget target)
{
    FOR_EACH (const Offer, offer, gpu->offers) {
        const Platform *found = find_platform(offer, target);
        if (found)
            return found->default_release ? found->default_release : gpu->default_release;
    }
    return NULL;
}

static gboolean holds_for(const char *condition, const char *release, const char *where,
                          gboolean *holds, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *facts = arena_list(arena);
    pairs_add(arena, facts, "version", release);
    return condition_holds(condition, facts, where, holds, error);
}

/* Each of `assignments` is NAME=TEMPLATE. */
static gboolean add_values(Json *values, const Pair *assignments, GError **error)
{
    FOR_EACH (const char, assignment, assignments->values) {
        g_auto(GStrv) halves = g_strsplit(assignment, "=", 2);
        if (!halves[0] || !halves[1])
            return fail(error, ERROR_INPUT, "%s: '%s' has no name\nWrite a map: {NAME: VALUE}.",
                        assignments->where, assignment);
        g_autofree char *text =
            template_render(halves[1], values, escape_none, assignments->where, error);
        if (!text)
            return FALSE;
        json_set(values, halves[0], text);
    }
    return TRUE;
}

static Json *values_for(const Gpu *gpu, const char *release, GError **error)
{
    g_autoptr(Json) values = version_values(release);
    FOR_EACH (const Pair, some, gpu->values) {
        gboolean holds;
        if (!holds_for(some->name, release, some->where, &holds, error) ||
            (holds && !add_values(values, some, error)))
            return NULL;
    }
    return g_steal_pointer(&values);
}

char *gpu_usual_runtime(const Gpu *gpu, const char *version, GError **error)
{
    g_autoptr(Json) values = values_for(gpu, version, error);
    return values ? template_render(gpu->runtime, values, escape_none, gpu->name, error) : NULL;
}

/* A name that comes to nothing is a package which that release does not have. */
static void drop_empty_names(const YamlNode *names)
{
    for (guint i = names && names->kind == YAML_LIST ? names->items->len : 0; i-- > 0;) {
        const YamlNode *name = list_item(names->items, i);
        if (text_is(name->text, ""))
            g_ptr_array_remove_index(names->items, i);
    }
}

static const SdkPackages *fill_in(Arena *arena, const Gpu *gpu, const Offer *offer,
                                  GpuTarget target, const char *release, GError **error)
{
    g_autoptr(Json) values = values_for(gpu, release, error);
    if (!values)
        return NULL;
    const Pair *architecture = list_find(offer->architectures, target.architecture);
    json_set(values, "arch", target.architecture);
    json_set(values, "vendor-arch", architecture->text);
    if (!architecture->text && !add_values(values, architecture, error))
        return NULL;
    FOR_EACH (const Pair, value, find_platform(offer, target)->values)
        json_set(values, value->name, value->text);
    const YamlNode *node = yaml_expand(arena, offer->sdk, values, error);
    if (!node)
        return NULL;
    drop_empty_names(yaml_get(node, "packages"));
    drop_empty_names(yaml_get(node, "compiler-packages"));
    drop_empty_names(yaml_get(node, "side-by-side"));
    const YamlNode *extras = yaml_get(node, "extras");
    FOR_EACH (const YamlEntry, extra, extras && extras->kind == YAML_MAP ? extras->items : NULL) {
        drop_empty_names(yaml_get(extra->value, "packages"));
        drop_empty_names(yaml_get(extra->value, "devel"));
    }
    return schema_decode(arena, &sdk_packages_schema, node, error);
}

/* The list shows the gaps. Before its first and after its last, the offers' conditions decide. */
static gboolean may_exist(const Gpu *gpu, const char *release)
{
    g_autofree char *series = text_capture(release, SERIES);
    FOR_EACH (const char, listed, gpu->releases)
        if (version_compare(series, listed) <= 0)
            return text_is(series, listed) || listed_index == 0;
    return TRUE;
}

static char *condition_of(const Offer *offer, const Platform *platform)
{
    return g_strjoin(" and ", offer->when, platform->when, NULL);
}

/* Sets `found` to NULL if no offer has that release. */
static gboolean find_offer(const Gpu *gpu, GpuTarget target, const char *release,
                           const Offer **found, GError **error)
{
    *found = NULL;
    if (!may_exist(gpu, release))
        return TRUE;
    FOR_EACH (const Offer, offer, gpu->offers) {
        const Platform *platform = find_platform(offer, target);
        g_autofree char *condition = platform ? condition_of(offer, platform) : NULL;
        gboolean holds = FALSE;
        if (platform && !holds_for(condition, release, offer->where, &holds, error))
            return FALSE;
        if (holds && !*found)
            *found = offer;
    }
    return TRUE;
}

/* The listed releases that the target has; without a list, the offers' conditions. */
static char *describe_known(const Gpu *gpu, GpuTarget target)
{
    g_autoptr(GPtrArray) known = strings_new();
    FOR_EACH (const char, release, gpu->releases) {
        const Offer *offer;
        if (find_offer(gpu, target, release, &offer, NULL) && offer)
            strings_add(known, release, NULL);
    }
    const GPtrArray *offers = known->len ? NULL : gpu->offers;
    FOR_EACH (const Offer, offer, offers)
        if (find_platform(offer, target))
            g_ptr_array_add(known, condition_of(offer, find_platform(offer, target)));
    return strings_join(known, ", ");
}

const SdkPackages *gpu_offer(Arena *arena, const Gpu *gpu, GpuTarget target, const char *release,
                             GError **error)
{
    const Offer *offer;
    if (!find_offer(gpu, target, release, &offer, error))
        return NULL;
    if (offer)
        return fill_in(arena, gpu, offer, target, release, error);
    g_autofree char *known = describe_known(gpu, target);
    return fail_null(error, ERROR_INPUT,
                     "no packages of %s %s are known for %s on %s\nChoose another with --set "
                     "%s=RELEASE, such as: %s.\nOr name an installed SDK with --gpu-sdk DIR.",
                     gpu->summary, release, target.platform, target.architecture, gpu->name, known);
}
