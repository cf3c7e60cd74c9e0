#include "model/distro.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/distro_parts.h"
#include "model/forms.h"
#include "model/schemas.h"

#include <string.h>
#include <sys/utsname.h>

static const Form form_format = {"^(rpm|deb)$", "rpm or deb"};
static const Form form_direct_need = {"^[a-z0-9][a-z0-9.+-]*/[A-Za-z0-9][A-Za-z0-9._+-]*$",
                                      "a package's name after deb/, rpm/ or a distro, such as "
                                      "deb/libxml2-dev"};
static const Form form_shell = {"^(cshrc|fish)$", "cshrc or fish"};
static const Form form_compression = {"^(xz|gzip)$", "xz or gzip"};
static const Form form_dist = {"^[a-z][a-z0-9.]*$", "lower-case letters, digits and dots"};
static const Form form_tried = {"^(native|glibc|names|data)$", "native, glibc, names or data"};
static const Form form_signing_key = {"^(eddsa|subkey)$", "eddsa or subkey"};
static const Form form_minor_mark = {"^(\\.|sp)$", "'.' or sp"};
static const Form form_derivative = {"^[A-Z0-9_]+=\\S+( [A-Z0-9_]+=\\S+)*$",
                                     "VARIABLE=GLOB, or several with spaces between them"};

/* clang-format off */
const Schema abi_library_schema = {SCHEMA(AbiLibrary,
    FIELD(AbiLibrary, "package", TEXT, package, .required = TRUE),
    FIELD(AbiLibrary, "versions", STRINGS, versions)),
    .shorthand = "package"};

const Schema distro_schema = {SCHEMA(Distro,
    FIELD(Distro, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Distro, "summary", TEXT, summary, .required = TRUE, .form = &form_line),
    FIELD(Distro, "tried", TEXT, tried, .form = &form_tried),
    FIELD(Distro, "aliases", STRINGS, aliases),
    FIELD(Distro, "minor-mark", TEXT, minor_mark, .form = &form_minor_mark),
    FIELD(Distro, "code-names", PAIRS, code_names),
    FIELD(Distro, "os-id", TEXT, os_id),
    FIELD(Distro, "os-version", TEXT, os_version),
    FIELD(Distro, "os-name", TEXT, os_name),
    FIELD(Distro, "derivatives", STRINGS, derivatives, .form = &form_derivative),
    FIELD(Distro, "format", TEXT, format, .required = TRUE, .form = &form_format),
    FIELD(Distro, "dist", TEXT, dist, .required = TRUE, .form = &form_dist),
    FIELD(Distro, "platform", TEXT, platform),
    FIELD(Distro, "gcc", TEXT, gcc, .form = &form_version),
    FIELD(Distro, "rpm", TEXT, least_rpm, .form = &form_version),
    FIELD(Distro, "bootstrap-rpm", FLAG, bootstraps_rpm),
    FIELD(Distro, "signing-keys", STRINGS, signing_keys, .form = &form_signing_key),
    FIELD(Distro, "compression", TEXT, compression, .required = TRUE, .form = &form_compression),
    FIELD(Distro, "no-large-files", FLAG, lacks_large_files),
    FIELD(Distro, "installer", TEXT, installer, .required = TRUE),
    FIELD(Distro, "architectures", PAIRS, architectures, .required = TRUE),
    FIELD(Distro, "values", PAIRS, values),
    FIELD(Distro, "mirrors", PAIRS, mirrors, .form = &form_name),
    FIELD(Distro, "repos", MAP, repos, .form = &form_name, .schema = &repo_schema),
    FIELD(Distro, "disabled-repos", MAP, disabled_repos, .form = &form_name, .schema = &disabled_repo_schema),
    FIELD(Distro, "skip-releases", STRINGS, skipped_releases),
    FIELD(Distro, "base", STRINGS, base),
    FIELD(Distro, "node", STRINGS, node),
    FIELD(Distro, "library-folders", STRINGS, library_folders),
    FIELD(Distro, "shell-folders", PAIRS, shell_folders, .form = &form_shell),
    FIELD(Distro, "packages", PAIRS, packages),
    FIELD(Distro, "interpreters", PAIRS, interpreters),
    FIELD(Distro, "unconfirmed", PAIRS, unconfirmed),
    FIELD(Distro, "sdks", MAP, sdks, .schema = &sdk_packages_schema),
    FIELD(Distro, "libraries", PAIRS, libraries),
    FIELD(Distro, "portable", PAIRS, portable),
    FIELD(Distro, "portable-steps", NODE, portable_steps),
    FIELD(Distro, "symbol-versions", NODE, symbol_versions),
    FIELD(Distro, "abi", MAP, abi, .schema = &abi_library_schema))};
/* clang-format on */

const char *host_architecture(void)
{
    struct utsname host;
    return uname(&host) == 0 ? g_intern_string(host.machine) : "unknown";
}

const char *distro_architecture(const Distro *distro)
{
    return pairs_text(distro->architectures, host_architecture());
}

gboolean distro_is_deb(const Distro *distro)
{
    return text_is(distro->format, "deb");
}

const char *distro_main_package(const Distro *distro, const char *need)
{
    const Pair *mapping = list_find(distro->packages, need);
    return mapping ? list_item(mapping->values, 0) : NULL;
}

gboolean need_is_direct(const char *need)
{
    return strchr(need, '/') != NULL;
}

gboolean need_check(const Catalog *catalog, const char *need, const char *where, GError **error)
{
    if (!need_is_direct(need))
        return TRUE;
    if (!form_check(&form_direct_need, where, need, error))
        return FALSE;
    g_autofree char *scope = g_strndup(need, strcspn(need, "/"));
    if (text_matches(scope, form_format.regex) || catalog_find(catalog, DATA_DISTRO, scope, NULL))
        return TRUE;
    g_autoptr(GPtrArray) known = catalog_names(catalog, DATA_DISTRO);
    strings_add(known, "deb", "rpm", NULL);
    g_autofree char *advice = text_suggest(scope, known);
    return fail(error, ERROR_INPUT, "%s: '%s' in '%s' is neither a package format nor a distro\n%s",
                where, scope, need, advice);
}

gboolean distro_has_need(const Distro *distro, const char *need)
{
    if (!need_is_direct(need))
        return TRUE;
    g_autofree char *scope = g_strndup(need, strcspn(need, "/"));
    return text_is(scope, distro->format) || text_is(scope, distro->major);
}

gboolean distro_add_packages(const Distro *distro, const char *need, const char *where,
                             GPtrArray *packages, GError **error)
{
    if (need_is_direct(need)) {
        if (distro_has_need(distro, need))
            strings_add_once(packages, strchr(need, '/') + 1);
        return TRUE;
    }
    const Pair *mapping = list_find(distro->packages, need);
    if (mapping) {
        strings_merge(packages, mapping->values);
        return TRUE;
    }
    g_autoptr(GPtrArray) known = list_names(distro->packages);
    g_autofree char *advice = text_suggest(need, known);
    return fail(error, ERROR_INPUT,
                "%s: %s has no packages for '%s'\n%s\nA new name goes under 'packages' in the "
                "distro's file. To name a package of the distro directly, write %s/%s.",
                where, distro->name, need, advice, distro->format, need);
}

static const char *minor_name(Arena *arena, const Distro *distro, const char *minor)
{
    return arena_printf(arena, "%s%s%s", distro->major, distro->minor_mark, minor);
}

static void refuse_minor(Arena *arena, const Distro *distro, const char *minor, GError **error)
{
    error_set(error, ERROR_INPUT, "there is no data for the minor release '%s'",
              minor_name(arena, distro, minor));
    g_autoptr(GPtrArray) known = strings_new();
    FOR_EACH (const char, other, distro->minors)
        strings_add(known, minor_name(arena, distro, other), NULL);
    g_autofree char *names = strings_join(known, ", ");
    if (known->len)
        error_advise(error, "Known: %s.", names);
    error_advise(error,
                 "--distro %s builds for what its mirrors have now; check that the packages' "
                 "requirements are met on your nodes.",
                 distro->major);
}

static Distro *decode(const Catalog *catalog, const char *name, const DistroVariant *variant,
                      GError **error)
{
    Arena *arena = catalog->arena;
    GPtrArray *minors = arena_strings(arena);
    const YamlNode *node = distro_merge_files(catalog, name, variant, minors, error);
    node = node ? distro_expand(arena, node, variant, error) : NULL;
    Distro *distro = node ? schema_decode(arena, &distro_schema, node, error) : NULL;
    if (!distro)
        return NULL;
    if (!text_is(distro->name, name))
        return fail_null(
            error, ERROR_INPUT,
            "%s: the name '%s' is not the file's\nWrite 'name: %s', or rename the file.",
            yaml_get(node, "name")->where, distro->name, name);
    distro->major = distro->name;
    distro->minors = minors;
    distro->minor_mark = distro->minor_mark ? distro->minor_mark : ".";
    distro->tried = distro->tried ? distro->tried : "data";
    return distro_derive_limits(arena, distro, error) ? distro : NULL;
}

const Distro *distro_read(const Catalog *catalog, const char *name, const char *minor,
                          const char *architecture, GError **error)
{
    Distro *distro = decode(catalog, name, &(DistroVariant){minor, architecture}, error);
    if (!distro || !minor)
        return distro;
    if (!strings_contain(distro->minors, minor)) {
        refuse_minor(catalog->arena, distro, minor, error);
        return NULL;
    }
    distro->name = minor_name(catalog->arena, distro, minor);
    return distro;
}

GPtrArray *distros_load_all(const Catalog *catalog, GError **error)
{
    GPtrArray *distros = arena_list(catalog->arena);
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_DISTRO);
    FOR_EACH (const char, name, names) {
        const Distro *distro = distro_read(catalog, name, NULL, host_architecture(), error);
        if (!distro)
            return NULL;
        g_ptr_array_add(distros, (gpointer)distro);
    }
    return distros;
}
