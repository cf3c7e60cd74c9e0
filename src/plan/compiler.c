/* --compiler */

#include "plan/compiler.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "plan/parts.h"

#include <string.h>

/* What a distro and a site have to choose from. */
typedef struct {
    const Catalog *catalog;
    const Distro *distro;
    const Compiler *system;
    const Compiler *usual; /* the site's `compiler`, or else `system` */
    GPtrArray *by_site;    /* its `compilers` */
    const char *asker;     /* for messages */
} Choice;

static gboolean has_version(const Compiler *compiler, const char *version)
{
    const char *known = compiler->version ? compiler->version : compiler->release;
    size_t length = strlen(version);
    return known && strncmp(known, version, length) == 0 && strchr(".", known[length]);
}

static gboolean fits(const Compiler *compiler, CompilerSpelling asked)
{
    return text_is(compiler->name, asked.name) &&
           (!asked.version || has_version(compiler, asked.version));
}

static const char *word_of(const Choice *choice, const Compiler *compiler)
{
    return compiler_word_of(choice->catalog->arena, compiler);
}

/* Of several, the newest. */
static const Compiler *find_in_site(const Choice *choice, CompilerSpelling asked)
{
    const Compiler *best = NULL;
    FOR_EACH (const Compiler, compiler, choice->by_site)
        if (fits(compiler, asked) &&
            (!best || version_compare(word_of(choice, compiler), word_of(choice, best)) > 0))
            best = compiler;
    return best;
}

static const Compiler *refuse(const Choice *choice, const char *text, const char *name,
                              GError **error)
{
    Arena *arena = choice->catalog->arena;
    g_autoptr(GPtrArray) known = strings_new();
    g_autoptr(GPtrArray) names = catalog_names(choice->catalog, DATA_COMPILER);
    FOR_EACH (const char, other, names) {
        const CompilerFile *file = compiler_file_load(choice->catalog, other, NULL);
        strings_merge(known, file ? compiler_file_words(arena, file, choice->distro) : NULL);
    }
    strings_add_once(known, word_of(choice, choice->usual));
    FOR_EACH (const Compiler, compiler, choice->by_site)
        strings_add_once(known, word_of(choice, compiler));
    g_autofree char *listed = strings_join(known, ", ");
    if (strings_contain(names, name))
        error_set(error, ERROR_INPUT, "%s: %s has no compiler '%s'\nIt has: %s.", choice->asker,
                  choice->distro->name, text, listed);
    else {
        g_autofree char *advice = text_suggest(text, known);
        error_set(error, ERROR_INPUT, "%s: unknown compiler '%s'\n%s", choice->asker, text, advice);
    }
    error_advise(error,
                 "Describe another compiler by its paths, under 'compilers' in a site's file.");
    return NULL;
}

static const Compiler *find_packaged(const Choice *choice, const char *text, CompilerSpelling asked,
                                     GError **error)
{
    const CompilerFile *file = compiler_file_load(choice->catalog, asked.name, error);
    if (!file)
        return NULL;
    const CompilerPlatform *platform = compiler_file_platform(file, choice->distro);
    if (!platform)
        return refuse(choice, text, asked.name, error);
    const GPtrArray *versions = platform->versions;
    if (asked.version && versions->len == 0)
        return fail_null(error, ERROR_INPUT,
                         "%s: %s has one %s, whose version changes with its updates\nWrite '%s' "
                         "for '%s'. A lock keeps the version.",
                         choice->asker, choice->distro->name, asked.name, asked.name, text);
    const char *version = asked.version ? asked.version : compiler_default_version(platform);
    if (version && !strings_contain(versions, version))
        return refuse(choice, text, asked.name, error);
    return compiler_from_platform(choice->catalog->arena, file, platform, version, error);
}

/* For a name that is not the default compiler's. */
static const Compiler *find_other(const Choice *choice, const char *text, GError **error)
{
    Arena *arena = choice->catalog->arena;
    CompilerSpelling asked = compiler_spelling(arena, text);
    const Compiler *found = find_in_site(choice, asked);
    if (found && !text_is(text, choice->system->name))
        return found;
    if (fits(choice->system, asked))
        return choice->system;
    g_autoptr(GPtrArray) names = catalog_names(choice->catalog, DATA_COMPILER);
    return strings_contain(names, asked.name) ? find_packaged(choice, text, asked, error)
                                              : refuse(choice, text, asked.name, error);
}

static const Compiler *find(const Choice *choice, const char *text, GError **error)
{
    if (!text || text_is(text, choice->usual->name))
        return choice->usual;
    CompilerSpelling asked = compiler_spelling(choice->catalog->arena, text);
    /* A site's GCC of the distro's own version could otherwise not be named. */
    gboolean is_hidden = choice->usual == choice->system && find_in_site(choice, asked);
    if (!is_hidden && fits(choice->usual, asked))
        return choice->usual;
    const Compiler *found = find_other(choice, text, error);
    /* "clang" may turn out to be clang14, and a lock's word for it must lead back to it. */
    return found && text_is(word_of(choice, found), word_of(choice, choice->usual)) && !is_hidden
               ? choice->usual
               : found;
}

const Compiler *compiler_select(const Catalog *catalog, const Selection *selection, GError **error)
{
    Arena *arena = catalog->arena;
    const CompilerFile *file = compiler_file_load(catalog, SYSTEM_COMPILER, error);
    if (!file)
        return NULL;
    Compiler system = file->system;
    system.name = file->name;
    system.release = selection->distro->gcc;
    system.is_system = TRUE;
    g_autoptr(GPtrArray) by_site = g_ptr_array_new();
    const Compiler *usual = site_compilers(selection->site, selection->distro, by_site);
    const char *asker = selection->compiler_where ? selection->compiler_where : "--compiler";
    const Choice choice = {catalog, selection->distro, &system, usual ? usual : &system, by_site,
                           asker};
    const Compiler *found = find(&choice, selection->compiler, error);
    if (!found)
        return NULL;
    Compiler *chosen = arena_new0(arena, Compiler);
    *chosen = *found;
    chosen->option = found == choice.usual ? NULL : word_of(&choice, found);
    if (!chosen->fc)
        chosen->fc = system.fc;
    else if (text_is(chosen->fc, NO_FORTRAN))
        chosen->fc = NULL;
    chosen->has_system_fortran = text_is(chosen->fc, system.fc);
    return chosen;
}

const char *compiler_option(const Catalog *catalog, const Selection *selection)
{
    const Compiler *compiler =
        selection->compiler ? compiler_select(catalog, selection, NULL) : NULL;
    return compiler ? compiler->option : selection->compiler;
}

/* So that `needs` and `devel-requires` bring the chosen compiler, beside the distro's GCC. */
static void add_packages_to_distro(Target *target, const Compiler *compiler)
{
    Distro *distro = arena_new0(target->arena, Distro);
    *distro = *target->distro;
    distro->packages = arena_list(target->arena);
    FOR_EACH (const Pair, own, target->distro->packages) {
        const Pair *more = list_find(compiler->needs, own->name);
        pairs_add(target->arena, distro->packages, own->name, NULL);
        Pair *both = list_item(distro->packages, own_index);
        strings_merge(both->values, own->values);
        strings_merge(both->values, more ? more->values : NULL);
    }
    target->distro = distro;
}

static gboolean check_root_has_it(const Plan *plan, GError **error)
{
    const Compiler *compiler = plan->compiler;
    const Target *target = plan->target;
    if (plan->selection->purpose == PURPOSE_NAMES)
        return TRUE;
    if (target->root_kind == ROOT_NATIVE && compiler->repo &&
        !list_find(target->distro->repos, compiler->repo))
        return fail(error, ERROR_INPUT,
                    "%s: %s comes from the repository '%s', which is not among %s's own\nAdd a "
                    "repository of that name under 'repos' in a site's file.",
                    compiler->where, compiler->option, compiler->repo, target->distro->name);
    return target->root_kind != ROOT_PORTABLE || compiler->portable ||
           !compiler_main_package(compiler) ||
           fail(error, ERROR_INPUT,
                "%s: %s comes from the distro's packages, and a portable root cannot use "
                "those\nUse --root native.",
                compiler->where, compiler->name);
}

gboolean plan_choose_compiler(Plan *plan, GError **error)
{
    Target *target = plan->target;
    if (!(plan->compiler = compiler_select(target->catalog, plan->selection, error)))
        return FALSE;
    target->compilers = arena_own(plan->arena, catalog_names(target->catalog, DATA_COMPILER),
                                  (GDestroyNotify)g_ptr_array_unref);
    if (plan->compiler->needs)
        add_packages_to_distro(target, plan->compiler);
    return check_root_has_it(plan, error);
}

const char *plan_compiler_tag(const Plan *plan)
{
    const RootSpec *root = list_item(plan->roots, 0);
    const char *version = root ? root_spec_compiler_version(root) : NULL;
    return plan->compiler->option && version
               ? compiler_word(plan->arena, plan->compiler->name, version)
               : plan->compiler->option;
}
