#include "model/compiler.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/schemas.h"
#include "model/spack_spec.h"

#include <fnmatch.h>
#include <string.h>

const Form form_compiler_name = {
    "^(?!default$)[a-z]([a-z0-9+-]*[a-z+])?$",
    "a name in lower case that does not end in a digit, such as clang, and not 'default'"};
const Form form_fortran_compiler = {
    "^" NO_FORTRAN "$|^(/(?!\\.\\.?(/|$))[A-Za-z0-9._+-]+)+/?$",
    "an absolute path of letters, digits and '._+-', without spaces; or " NO_FORTRAN};
const Form form_package = {"^[A-Za-z0-9_][A-Za-z0-9._+-]*$", "a package's name"};
static const Form form_major = {"^[1-9][0-9]*$", "a major version, such as 14"};
static const Form form_language = {"^(cc|cxx|fortran)$", "cc, cxx or fortran"};

/* clang-format off */
static const Schema system_schema = {SCHEMA(Compiler,
    FIELD(Compiler, NULL, WHERE, where),
    FIELD(Compiler, "cc", TEXT, cc, .required = TRUE, .form = &form_prefix),
    FIELD(Compiler, "cxx", TEXT, cxx, .required = TRUE, .form = &form_prefix),
    FIELD(Compiler, "fc", TEXT, fc, .required = TRUE, .form = &form_prefix))};

static const Schema packaged_schema = {SCHEMA(Compiler,
    FIELD(Compiler, NULL, WHERE, where),
    FIELD(Compiler, "cc", TEXT, cc, .required = TRUE),
    FIELD(Compiler, "cxx", TEXT, cxx, .required = TRUE),
    FIELD(Compiler, "fc", TEXT, fc),
    FIELD(Compiler, "packages", PAIRS, needs, .required = TRUE, .form = &form_language),
    FIELD(Compiler, "build-packages", STRINGS, build_packages),
    FIELD(Compiler, "repo", TEXT, repo, .form = &form_name))};

static const Schema platform_schema = {SCHEMA(CompilerPlatform,
    FIELD(CompilerPlatform, "default", TEXT, default_version, .form = &form_major),
    FIELD(CompilerPlatform, "versions", STRINGS, versions, .form = &form_major),
    FIELD(CompilerPlatform, NULL, INLINE, compiler, .schema = &packaged_schema))};

static const Schema portable_schema = {SCHEMA(PortableCompiler,
    FIELD(PortableCompiler, NULL, WHERE, where),
    FIELD(PortableCompiler, "default", TEXT, default_version, .form = &form_major),
    FIELD(PortableCompiler, "gcc", TEXT, gcc),
    FIELD(PortableCompiler, "packages", PAIRS, packages, .form = &form_language),
    FIELD(PortableCompiler, "replace", PAIRS, replacements, .form = &form_name),
    FIELD(PortableCompiler, "cc", STRINGS, cc, .required = TRUE),
    FIELD(PortableCompiler, "cxx", STRINGS, cxx, .required = TRUE),
    FIELD(PortableCompiler, "fc", STRINGS, fc))};

const Schema other_names_schema = {SCHEMA(OtherNames,
    FIELD(OtherNames, "spack", TEXT, spack, .form = &form_plain_spack_spec),
    FIELD(OtherNames, "spack-fortran", TEXT, spack_fortran, .form = &form_plain_spack_spec),
    FIELD(OtherNames, "easybuild", STRINGS, easybuild, .form = &form_easybuild_name))};

const Schema compiler_file_schema = {SCHEMA(CompilerFile,
    FIELD(CompilerFile, NULL, WHERE, where),
    FIELD(CompilerFile, "name", TEXT, name, .required = TRUE, .form = &form_compiler_name),
    FIELD(CompilerFile, "summary", TEXT, summary, .form = &form_line),
    FIELD(CompilerFile, NULL, INLINE, other_names, .schema = &other_names_schema),
    FIELD(CompilerFile, "system", RECORD, system, .schema = &system_schema),
    FIELD(CompilerFile, "platforms", MAP, platforms, .schema = &platform_schema),
    FIELD(CompilerFile, "portable", RECORD, portable, .schema = &portable_schema))};
/* clang-format on */

CompilerSpelling compiler_spelling(Arena *arena, const char *text)
{
    g_auto(GStrv) parts =
        g_regex_split(regex_for("^([a-z].*?)[-@/]?([0-9]+(?:\\.[0-9]+)*)$", 0), text, 0);
    if (g_strv_length(parts) < 3)
        return (CompilerSpelling){text, NULL};
    return (CompilerSpelling){arena_copy(arena, parts[1]), arena_copy(arena, parts[2])};
}

const char *compiler_word(Arena *arena, const char *name, const char *version)
{
    return version ? arena_printf(arena, "%s%.*s", name, (int)strcspn(version, "."), version)
                   : name;
}

const char *compiler_word_of(Arena *arena, const Compiler *compiler)
{
    return compiler_word(arena, compiler->name,
                         compiler->version ? compiler->version : compiler->release);
}

/* Fills in the texts of one part of a file. */
typedef struct {
    Arena *arena;
    const char *where;
    const char *version; /* may be NULL */
} Filler;

/* In place. The text and the Form may be NULL. */
static gboolean fill(const Filler *filler, const char **text, const Form *form, GError **error)
{
    if (!*text)
        return TRUE;
    g_autoptr(Json) values = json_object_new_object();
    json_set(values, "version", filler->version);
    *text = arena_take(filler->arena,
                       template_render(*text, values, escape_none, filler->where, error));
    return *text && (!form || form_check(form, filler->where, *text, error));
}

/* Replaces the list with a copy. */
static gboolean fill_list(const Filler *filler, GPtrArray **texts, const Form *form, GError **error)
{
    GPtrArray *filled = arena_strings(filler->arena);
    FOR_EACH (const char, text, *texts) {
        if (!fill(filler, &text, form, error))
            return FALSE;
        strings_add(filled, text, NULL);
    }
    *texts = filled;
    return TRUE;
}

static gboolean fill_pairs(const Filler *filler, GPtrArray **pairs, const Form *form,
                           GError **error)
{
    GPtrArray *filled = arena_list(filler->arena);
    FOR_EACH (const Pair, pair, *pairs) {
        Pair *copy = arena_new0(filler->arena, Pair);
        *copy = (Pair){.name = pair->name, .where = pair->where, .values = pair->values};
        if (!fill_list(filler, &copy->values, form, error))
            return FALSE;
        g_ptr_array_add(filled, copy);
    }
    *pairs = filled;
    return TRUE;
}

static const PortableCompiler *fill_portable(Arena *arena, const PortableCompiler *given,
                                             const char *version, GError **error)
{
    PortableCompiler *portable = arena_new0(arena, PortableCompiler);
    *portable = *given;
    const Filler filler = {arena, given->where, version ? version : given->default_version};
    gboolean is_filled = fill(&filler, &portable->gcc, &form_version, error) &&
                         fill_pairs(&filler, &portable->packages, NULL, error) &&
                         fill_list(&filler, &portable->cc, NULL, error) &&
                         fill_list(&filler, &portable->cxx, NULL, error) &&
                         fill_list(&filler, &portable->fc, NULL, error);
    return is_filled ? portable : NULL;
}

Compiler *compiler_from_platform(Arena *arena, const CompilerFile *file,
                                 const CompilerPlatform *platform, const char *version,
                                 GError **error)
{
    Compiler *compiler = arena_new0(arena, Compiler);
    *compiler = platform->compiler;
    compiler->name = file->name;
    compiler->release = version;
    const Filler filler = {arena, compiler->where, version};
    gboolean is_filled =
        fill(&filler, &compiler->cc, &form_prefix, error) &&
        fill(&filler, &compiler->cxx, &form_prefix, error) &&
        fill(&filler, &compiler->fc, &form_fortran_compiler, error) &&
        fill_pairs(&filler, &compiler->needs, &form_package, error) &&
        fill_list(&filler, &compiler->build_packages, &form_package, error) &&
        (!file->portable.where ||
         (compiler->portable = fill_portable(arena, &file->portable, version, error)));
    return is_filled ? compiler : NULL;
}

const char *compiler_main_package(const Compiler *compiler)
{
    const Pair *for_c = list_find(compiler->needs, "cc");
    return list_item(for_c ? for_c->values : compiler->packages, 0);
}

static gboolean check_platform(Arena *arena, const CompilerFile *file,
                               const CompilerPlatform *platform, GError **error)
{
    const char *where = platform->compiler.where;
    if (!compiler_main_package(&platform->compiler))
        return fail(error, ERROR_INPUT,
                    "%s: 'packages' has none for cc\nAdd it: the first one tells the version.",
                    where);
    if (platform->default_version &&
        !strings_contain(platform->versions, platform->default_version))
        return fail(error, ERROR_INPUT, "%s: the default, %s, is not among 'versions'\nAdd it.",
                    where, platform->default_version);
    return compiler_from_platform(arena, file, platform, list_item(platform->versions, 0), error) !=
           NULL;
}

const CompilerFile *compiler_file_load(const Catalog *catalog, const char *name, GError **error)
{
    const char *path = catalog_find(catalog, DATA_COMPILER, name, error);
    const CompilerFile *file =
        path ? schema_read(catalog->arena, &compiler_file_schema, path, error) : NULL;
    if (!file)
        return NULL;
    if (!text_is(file->name, name))
        return fail_null(error, ERROR_INPUT,
                         "%s: the compiler is named '%s'\nName it %s, as its file is.", file->where,
                         file->name, name);
    if (text_is(name, SYSTEM_COMPILER) != (file->system.cc != NULL))
        return fail_null(error, ERROR_INPUT,
                         "%s: 'system' belongs in " SYSTEM_COMPILER ".yaml, and only there\n%s",
                         file->where, file->system.cc ? "Take it out." : "Add it.");
    FOR_EACH (const CompilerPlatform, platform, file->platforms)
        if (!check_platform(catalog->arena, file, platform, error))
            return NULL;
    return file;
}

const CompilerPlatform *compiler_file_platform(const CompilerFile *file, const Distro *distro)
{
    FOR_EACH (const CompilerPlatform, platform, file->platforms)
        if (fnmatch(platform->name, distro->platform ? distro->platform : "", 0) == 0)
            return platform;
    return NULL;
}

const char *compiler_default_version(const CompilerPlatform *platform)
{
    return platform->default_version ? platform->default_version
                                     : list_item(platform->versions, platform->versions->len - 1);
}

static gint by_version(gconstpointer left, gconstpointer right)
{
    return version_compare(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *compiler_file_words(Arena *arena, const CompilerFile *file, const Distro *distro)
{
    const CompilerPlatform *platform = compiler_file_platform(file, distro);
    g_autoptr(GPtrArray) versions = strings_new();
    strings_merge(versions, platform ? platform->versions : NULL);
    if (file->system.cc && distro->gcc)
        strings_add_once(versions, distro->gcc);
    g_ptr_array_sort(versions, by_version);
    GPtrArray *words = arena_strings(arena);
    FOR_EACH (const char, version, versions)
        strings_add(words, compiler_word(arena, file->name, version), NULL);
    if (words->len == 0 && (platform || file->system.cc))
        strings_add(words, file->name, NULL);
    return words;
}
