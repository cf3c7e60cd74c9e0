#include "model/site.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/schemas.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_ANCESTORS = 16 };

static const Form form_word = {"^[a-z][a-z0-9.+-]*$", "a name in lower case, such as clang"};

/* clang-format off */
static const Schema entry_schema = {SCHEMA(StackEntry,
    FIELD(StackEntry, NULL, INLINE, fragment, .schema = &fragment_schema))};

static const Schema mount_schema = {.shorthand = "path", SCHEMA(SiteMount,
    FIELD(SiteMount, NULL, WHERE, where),
    FIELD(SiteMount, "path", TEXT, path, .required = TRUE, .form = &form_prefix),
    FIELD(SiteMount, "from", TEXT, from, .form = &form_line))};

const Schema site_compiler_schema = {SCHEMA(Compiler,
    FIELD(Compiler, NULL, WHERE, where),
    FIELD(Compiler, "version", TEXT, version, .form = &form_version),
    FIELD(Compiler, "cc", TEXT, cc, .required = TRUE, .form = &form_prefix),
    FIELD(Compiler, "cxx", TEXT, cxx, .required = TRUE, .form = &form_prefix),
    FIELD(Compiler, "fc", TEXT, fc, .form = &form_fortran_compiler),
    FIELD(Compiler, "packages", STRINGS, packages, .form = &form_package),
    FIELD(Compiler, NULL, INLINE, other_names, .schema = &other_names_schema),
    FIELD(Compiler, "module", TEXT, module, .form = &form_any_module))};

/* Both schemas fill the same struct, so the inline one is at offset 0. */
static const Schema compiler_schema = {SCHEMA(Compiler,
    FIELD(Compiler, "name", TEXT, name, .required = TRUE, .form = &form_word),
    {.type = FIELD_INLINE, .schema = &site_compiler_schema})};

const Schema site_environment_schema = {SCHEMA(SiteEnvironment,
    FIELD(SiteEnvironment, "repos", MAP, repos, .form = &form_name, .schema = &repo_schema),
    FIELD(SiteEnvironment, "packages", STRINGS, packages, .form = &form_package),
    FIELD(SiteEnvironment, "mounts", LIST, mounts, .schema = &mount_schema),
    FIELD(SiteEnvironment, "compiler", RECORD, compiler, .schema = &compiler_schema),
    FIELD(SiteEnvironment, "compilers", MAP, compilers, .form = &form_word,
          .schema = &site_compiler_schema))};

static const Schema site_distro_schema = {SCHEMA(SiteDistro,
    FIELD(SiteDistro, NULL, INLINE, environment, .schema = &site_environment_schema),
    FIELD(SiteDistro, "settings", OPTIONS, settings))};

static const Schema signs_schema = {SCHEMA(SiteSigns,
    FIELD(SiteSigns, "host", TEXT, host),
    FIELD(SiteSigns, "domain", TEXT, domain),
    FIELD(SiteSigns, "variables", PAIRS, variables, .form = &form_variable))};

static const Schema launcher_schema = {SCHEMA(Launcher,
    FIELD(Launcher, NULL, WHERE, where),
    FIELD(Launcher, "scheduler", TEXT, scheduler, .form = &form_name),
    FIELD(Launcher, "run", STRINGS, run),
    FIELD(Launcher, "batch", STRINGS, batch),
    FIELD(Launcher, "ranks", STRINGS, ranks))};

const Schema site_schema = {SCHEMA(Site,
    FIELD(Site, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Site, "summary", TEXT, summary, .form = &form_line),
    FIELD(Site, "retired", TEXT, retired, .form = &form_line),
    FIELD(Site, "extends", STRINGS, extends, .form = &form_name),
    FIELD(Site, "detect", RECORD, detect, .schema = &signs_schema),
    FIELD(Site, "suggest-when-unreachable", FLAG, suggest_when_unreachable),
    FIELD(Site, "caveat", TEXT, caveat),
    FIELD(Site, "settings", OPTIONS, settings),
    FIELD(Site, "distros", MAP, distros, .schema = &site_distro_schema),
    FIELD(Site, "components", MAP, components, .form = &form_name, .schema = &entry_schema),
    FIELD(Site, NULL, INLINE, environment, .schema = &site_environment_schema),
    FIELD(Site, "launcher", RECORD, launcher, .schema = &launcher_schema))};
/* clang-format on */

/* Without what tells a site from those that extend it. */
static const YamlNode *heritage_of(Arena *arena, const YamlNode *site)
{
    YamlNode *heritage = arena_new0(arena, YamlNode);
    *heritage = *site;
    heritage->items = arena_list(arena);
    FOR_EACH (YamlEntry, entry, site->items)
        if (!text_matches(entry->name, "^(name|summary|retired|extends|detect|suggest-.*|caveat)$"))
            g_ptr_array_add(heritage->items, entry);
    return heritage;
}

static const GPtrArray *entries_of(const YamlNode *node)
{
    return node && node->kind == YAML_MAP ? node->items : NULL;
}

/* A text stands for a list of one, unless it is YAML's word for nothing. */
static void add_items(GPtrArray *items, const YamlNode *node)
{
    if (node && node->kind == YAML_TEXT && !text_matches(node->text, "(?i)^(\\s*|~|null)$"))
        g_ptr_array_add(items, (gpointer)node);
    FOR_EACH (YamlNode, item, node && node->kind == YAML_LIST ? node->items : NULL)
        g_ptr_array_add(items, item);
}

/* For `key` in each record of `map`. With `may_be_name`, a text without a slash is no path. */
/* What all records of a map have under that key. */
static GPtrArray *items_under(const YamlNode *map, const char *key)
{
    GPtrArray *items = g_ptr_array_new();
    FOR_EACH (const YamlEntry, record, entries_of(map))
        add_items(items, yaml_get(record->value, key));
    return items;
}

static void anchor_keys(Arena *arena, const YamlNode *repos)
{
    g_autoptr(GPtrArray) keys = items_under(repos, "keys");
    FOR_EACH (YamlNode, key, keys)
        if (key->text && strchr(key->text, '/'))
            key->text = arena_take(arena, yaml_path_beside(key->where, key->text));
}

/* Once two files are merged, a record no longer tells which of them named a path. */
static void anchor_paths(const Catalog *catalog, const YamlNode *site)
{
    Arena *arena = catalog->arena;
    g_autoptr(GPtrArray) patches = items_under(yaml_get(site, "components"), "patches");
    FOR_EACH (YamlNode, patch, patches)
        if (patch->text)
            patch->text = arena_take(arena, catalog_find_patch(catalog, patch->where, patch->text));
    anchor_keys(arena, yaml_get(site, "repos"));
    FOR_EACH (const YamlEntry, rule, entries_of(yaml_get(site, "distros")))
        anchor_keys(arena, yaml_get(rule->value, "repos"));
}

static const YamlNode *join_lists(Arena *arena, const YamlNode *first, const YamlNode *second)
{
    YamlNode *list = arena_new0(arena, YamlNode);
    *list = (YamlNode){.kind = YAML_LIST, .where = first->where, .items = arena_list(arena)};
    add_items(list->items, first);
    add_items(list->items, second);
    return list;
}

/* Mounts, packages and compilers add up. A compiler takes nothing from one that it replaces. */
static void merge_environments(Arena *arena, const YamlNode *merged, const YamlNode *base,
                               const YamlNode *over)
{
    FOR_EACH (YamlEntry, entry, base && over ? entries_of(merged) : NULL) {
        const YamlNode *inherited = yaml_get(base, entry->name);
        const YamlNode *own = yaml_get(over, entry->name);
        if (!inherited || !own)
            continue;
        if (text_matches(entry->name, "^(mounts|packages)$"))
            entry->value = join_lists(arena, own, inherited);
        else if (text_is(entry->name, "compiler"))
            entry->value = own;
        FOR_EACH (YamlEntry, compiler,
                  text_is(entry->name, "compilers") ? entries_of(entry->value) : NULL)
            if (yaml_get(own, compiler->name))
                compiler->value = yaml_get(own, compiler->name);
        FOR_EACH (const YamlEntry, rule,
                  text_is(entry->name, "distros") ? entries_of(entry->value) : NULL)
            merge_environments(arena, rule->value, yaml_get(inherited, rule->name),
                               yaml_get(own, rule->name));
    }
}

static const YamlNode *inherit(Arena *arena, const YamlNode *base, const YamlNode *site)
{
    const YamlNode *merged = yaml_merge(arena, heritage_of(arena, base), site);
    merge_environments(arena, merged, base, site);
    return merged;
}

static const YamlNode *read_with_ancestors(const Catalog *catalog, const char *path,
                                           int *reads_left, GError **error)
{
    Arena *arena = catalog->arena;
    const YamlNode *document = yaml_read(arena, path, error);
    const Site *site = document ? schema_decode(arena, &site_schema, document, error) : NULL;
    if (!site)
        return NULL;
    if ((*reads_left)-- == 0)
        return fail_null(error, ERROR_INPUT,
                         "%s: 'extends' leads in a circle, or to more than %d sites\nTake one out.",
                         path, MOST_ANCESTORS);
    anchor_paths(catalog, document);
    for (guint i = site->extends->len; document && i-- > 0;) {
        const char *name = list_item(site->extends, i);
        const char *other = catalog_find_base(catalog, DATA_SITE, name, path, error);
        const YamlNode *base =
            other ? read_with_ancestors(catalog, other, reads_left, error) : NULL;
        document = base ? inherit(arena, base, document) : NULL;
    }
    return document;
}

gboolean site_rule_fits(const SiteDistro *rule, const Distro *distro)
{
    return fnmatch(rule->name, distro->name, 0) == 0 || fnmatch(rule->name, distro->major, 0) == 0;
}

static const Compiler *add_compilers(const SiteEnvironment *environment, const Compiler *usual,
                                     GPtrArray *others)
{
    FOR_EACH (Compiler, compiler, environment->compilers)
        g_ptr_array_add(others, compiler);
    return usual || !environment->compiler.name ? usual : &environment->compiler;
}

const Compiler *site_compilers(const Site *site, const Distro *distro, GPtrArray *others)
{
    const Compiler *usual = NULL;
    FOR_EACH (const SiteDistro, rule, site ? site->distros : NULL)
        if (site_rule_fits(rule, distro))
            usual = add_compilers(&rule->environment, usual, others);
    return site ? add_compilers(&site->environment, usual, others) : NULL;
}

/* A key under `compilers` is spelled as for --compiler, so gcc13 and gcc14 are both named gcc. */
static gboolean name_compiler(Arena *arena, Compiler *compiler, GError **error)
{
    const char *key = compiler->name;
    CompilerSpelling spelling = compiler_spelling(arena, key);
    compiler->name = spelling.name;
    compiler->release = spelling.version;
    if (!form_check(&form_compiler_name, compiler->where, compiler->name, error))
        return FALSE;
    if (compiler->version && spelling.version &&
        !text_is(compiler_word(arena, "", compiler->version),
                 compiler_word(arena, "", spelling.version)))
        return fail(error, ERROR_INPUT, "%s: %s has the version %s\nCorrect the name or 'version'.",
                    compiler->where, key, compiler->version);
    if (compiler->version || compiler->packages->len)
        return TRUE;
    return fail(error, ERROR_INPUT,
                "%s: the compiler %s has no 'version'\nAdd it: packages are named after it.",
                compiler->where, key);
}

static gboolean name_compilers(Arena *arena, const SiteEnvironment *environment, GError **error)
{
    g_autoptr(GPtrArray) words = strings_new();
    FOR_EACH (Compiler, compiler, environment->compilers) {
        if (!name_compiler(arena, compiler, error))
            return FALSE;
        const char *word = compiler_word_of(arena, compiler);
        if (strings_contain(words, word))
            return fail(error, ERROR_INPUT,
                        "%s: two compilers would give packages the name %s\nTake one out, or give "
                        "it another name.",
                        compiler->where, word);
        strings_add(words, word, NULL);
    }
    return TRUE;
}

const Site *site_load(const Catalog *catalog, const char *name, GError **error)
{
    int reads_left = MOST_ANCESTORS;
    const char *path = catalog_find(catalog, DATA_SITE, name, error);
    const YamlNode *document = path ? read_with_ancestors(catalog, path, &reads_left, error) : NULL;
    Site *site = document ? schema_decode(catalog->arena, &site_schema, document, error) : NULL;
    if (!site)
        return NULL;
    site->path = path;
    if (!name_compilers(catalog->arena, &site->environment, error))
        return NULL;
    FOR_EACH (const SiteDistro, rule, site->distros)
        if (!name_compilers(catalog->arena, &rule->environment, error))
            return NULL;
    const Launcher *launcher = &site->launcher;
    if (!launcher->scheduler &&
        (launcher->run->len || launcher->batch->len || launcher->ranks->len))
        return fail_null(
            error, ERROR_INPUT,
            "%s: the launcher has no 'scheduler'\nAdd that there, such as slurm or lsf.",
            launcher->where);
    FOR_EACH (const Pair, variable, site->detect.variables)
        if (!variable->text)
            return fail_null(error, ERROR_INPUT, "%s: %s must be text, not a list\nGive one glob.",
                             variable->where, variable->name);
    return site;
}
