#include "model/stack.h"

#include "base/error.h"
#include "base/list.h"
#include "model/forms.h"
#include "model/schemas.h"

#include <string.h>

enum { MOST_ANCESTORS = 16, LONGEST_PART_NAME = 48 };

/* clang-format off */
static const Schema rule_schema = {.shorthand = "version", SCHEMA(VersionRule,
    FIELD(VersionRule, NULL, WHERE, where),
    FIELD(VersionRule, "version", TEXT, version, .required = TRUE, .form = &form_version))};

static const Schema entry_schema = {.shorthand = "version", SCHEMA(StackEntry,
    FIELD(StackEntry, "version", TEXT, version, .required = TRUE, .form = &form_recipe_version),
    FIELD(StackEntry, "when", MAP, when, .schema = &rule_schema),
    FIELD(StackEntry, "only", TEXT, only, .form = &form_line),
    FIELD(StackEntry, "prefix", TEXT, prefix, .form = &form_prefix),
    FIELD(StackEntry, "variant", TEXT, variant, .form = &form_tag),
    FIELD(StackEntry, NULL, INLINE, fragment, .schema = &fragment_schema))};

const Schema stack_schema = {SCHEMA(Stack,
    FIELD(Stack, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Stack, "summary", TEXT, summary, .form = &form_line),
    FIELD(Stack, "version", TEXT, version, .required = TRUE, .form = &form_version),
    FIELD(Stack, "extends", TEXT, extends, .form = &form_line),
    FIELD(Stack, "variant", TEXT, variant, .form = &form_tag),
    FIELD(Stack, "components", MAP, components, .required = TRUE, .form = &form_name,
          .schema = &entry_schema),
    FIELD(Stack, "optional", MAP, optional, .form = &form_name, .schema = &entry_schema))};
/* clang-format on */

static gboolean check_prefixes(const GPtrArray *entries, GError **error)
{
    FOR_EACH (const StackEntry, entry, entries)
        if (entry->prefix &&
            !form_check(&form_installable, entry->fragment.where, entry->prefix, error))
            return FALSE;
    return TRUE;
}

/* The base's come first, and each gives way to one of the same name. */
static GPtrArray *inherit(Arena *arena, const GPtrArray *base, const GPtrArray *own)
{
    GPtrArray *entries = arena_list(arena);
    FOR_EACH (const StackEntry, inherited, base) {
        const StackEntry *replacement = list_find(own, inherited->name);
        list_add_once(entries, replacement ? replacement : inherited);
    }
    FOR_EACH (const StackEntry, entry, own)
        list_add_once(entries, entry);
    return entries;
}

static const Stack *read_with_ancestors(const Catalog *catalog, const char *path, int depth,
                                        GError **error)
{
    Arena *arena = catalog->arena;
    Stack *stack = path ? schema_read(arena, &stack_schema, path, error) : NULL;
    if (!stack || !stack->extends)
        return stack;
    if (depth == MOST_ANCESTORS)
        return fail_null(error, ERROR_INPUT, "%s: 'extends' leads in a circle\nTake one out.",
                         path);
    const char *name = strchr(stack->extends, '/')
                           ? arena_take(arena, yaml_path_beside(path, stack->extends))
                           : stack->extends;
    const Stack *base = read_with_ancestors(
        catalog, catalog_find_base(catalog, DATA_STACK, name, path, error), depth + 1, error);
    if (!base)
        return NULL;
    stack->base = base;
    stack->variant = stack->variant ? stack->variant : base->variant;
    stack->components = inherit(arena, base->components, stack->components);
    stack->optional = inherit(arena, base->optional, stack->optional);
    return stack;
}

static const Stack *read_stack(const Catalog *catalog, const char *name, GError **error)
{
    const char *path = catalog_find(catalog, DATA_STACK, name, error);
    const Stack *stack = read_with_ancestors(catalog, path, 0, error);
    if (stack && stack->components->len == 0)
        return fail_null(error, ERROR_INPUT,
                         "%s: the stack has no components\nName one: components: {hello: \"1.0\"}",
                         path);
    return stack && check_prefixes(stack->components, error) &&
                   check_prefixes(stack->optional, error)
               ? stack
               : NULL;
}

const Stack *stack_load(const Catalog *catalog, const char *name, GError **error)
{
    const Stack *stack = catalog->stacks ? g_hash_table_lookup(catalog->stacks, name) : NULL;
    if (!stack && (stack = read_stack(catalog, name, error)) && catalog->stacks)
        g_hash_table_insert(catalog->stacks, (gpointer)arena_copy(catalog->arena, name),
                            (gpointer)stack);
    return stack;
}

const StackEntry *stack_entry(const Stack *stack, const char *name)
{
    const StackEntry *entry = list_find(stack->components, name);
    return entry ? entry : list_find(stack->optional, name);
}

const char *stack_part_name(Arena *arena, const char *stack, const GPtrArray *named)
{
    if (!list_item(named, 0))
        return stack;
    g_autofree char *names = strings_join(named, ".");
    if (named->len == 1 || strlen(names) <= LONGEST_PART_NAME)
        return arena_printf(arena, "%s.%s", stack, names);
    /* It goes into the names of files. */
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, names, -1);
    return arena_printf(arena, "%s.%s.%.8s", stack, (char *)list_item(named, 0), sum);
}
