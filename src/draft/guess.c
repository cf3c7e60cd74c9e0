#include "draft/guess.h"

#include "base/files.h"
#include "base/list.h"
#include "base/schema.h"
#include "base/text.h"
#include "base/tree.h"

#include <fnmatch.h>
#include <string.h>

enum { LARGEST_FILE_READ = 1 << 24 };

typedef struct {
    GPtrArray *files;
    const char *text;
    const char *system;
    const char *license;
    const char *when;
    GPtrArray *prepare;
    GPtrArray *needs;
    GPtrArray *uses;
} Rule;

typedef struct {
    GPtrArray *systems;
    GPtrArray *additions;
    GPtrArray *licenses;
} Rules;

/* clang-format off */
static const Schema rule_schema = {SCHEMA(Rule,
    FIELD(Rule, "files", STRINGS, files, .required = TRUE),
    FIELD(Rule, "text", TEXT, text),
    FIELD(Rule, "system", TEXT, system),
    FIELD(Rule, "license", TEXT, license),
    FIELD(Rule, "when", TEXT, when),
    FIELD(Rule, "prepare", STRINGS, prepare),
    FIELD(Rule, "needs", STRINGS, needs),
    FIELD(Rule, "uses", STRINGS, uses))};

const Schema guesses_schema = {SCHEMA(Rules,
    FIELD(Rules, "systems", LIST, systems, .schema = &rule_schema),
    FIELD(Rules, "additions", LIST, additions, .schema = &rule_schema),
    FIELD(Rules, "licenses", LIST, licenses, .schema = &rule_schema))};
/* clang-format on */

static gboolean is_named(const Rule *rule, const TreeItem *item)
{
    const char *name = strrchr(item->path, '/') + 1;
    FOR_EACH (const char, glob, rule->files)
        if (*glob == '/' ? fnmatch(glob + 1, item->name, FNM_PATHNAME) == 0
                         : fnmatch(glob, name, 0) == 0)
            return TRUE;
    return FALSE;
}

static gboolean holds(const Rule *rule, const GPtrArray *items)
{
    FOR_EACH (const TreeItem, item, items) {
        if (S_ISDIR(item->status.st_mode) || !is_named(rule, item))
            continue;
        gboolean is_read = rule->text && S_ISREG(item->status.st_mode) &&
                           item->status.st_size <= LARGEST_FILE_READ;
        g_autofree char *text = is_read ? file_read(item->path, NULL, NULL) : NULL;
        if (!rule->text || (text && text_matches(text, rule->text)))
            return TRUE;
    }
    return FALSE;
}

static const Rule *first_that_holds(const GPtrArray *rules, const GPtrArray *items)
{
    FOR_EACH (const Rule, rule, rules)
        if (holds(rule, items))
            return rule;
    return NULL;
}

static void add(Arena *arena, Guess *guess, const Rule *rule)
{
    strings_merge(guess->uses, rule->uses);
    if (!rule->when) {
        strings_merge(guess->needs, rule->needs);
        return;
    }
    Pair *pair = arena_new0(arena, Pair);
    *pair = (Pair){.name = rule->when, .values = rule->needs};
    g_ptr_array_add(guess->conditional, pair);
}

const Guess *guess_recipe(const Catalog *catalog, const char *tree, GError **error)
{
    Arena *arena = catalog->arena;
    const char *path = catalog_find(catalog, DATA_COMMON, "guesses", error);
    const Rules *rules = path ? schema_read(arena, &guesses_schema, path, error) : NULL;
    g_autoptr(GPtrArray) items = rules ? tree_list(tree, error) : NULL;
    if (!items)
        return NULL;
    const Rule *system = first_that_holds(rules->systems, items);
    const Rule *license = first_that_holds(rules->licenses, items);
    Guess *guess = arena_new0(arena, Guess);
    *guess = (Guess){.system = system ? system->system : NULL,
                     .license = license ? license->license : NULL,
                     .prepare = system ? system->prepare : NULL,
                     .needs = arena_strings(arena),
                     .uses = arena_strings(arena),
                     .conditional = arena_list(arena)};
    FOR_EACH (const Rule, rule, rules->additions)
        if (holds(rule, items))
            add(arena, guess, rule);
    if (system)
        add(arena, guess, system);
    return guess;
}
