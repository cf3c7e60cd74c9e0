#include "cli/man_formats.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "draft/guess.h"
#include "model/compiler.h"
#include "model/lock.h"
#include "model/recipe.h"
#include "model/repo.h"
#include "model/schemas.h"
#include "model/sdk_packages.h"

/* A new kind of file needs a row here. So does a schema that is inline in several others. */
static const struct {
    const char *heading;
    const Schema *schema;
} documented[] = {
    {"RECIPES", &recipe_schema},
    {"Build keys", &build_schema},
    {"SBOM keys", &identity_schema},
    {"FRAGMENTS", &fragment_schema},
    {"STACKS", &stack_schema},
    {"SITES", &site_schema},
    {"Site environment", &site_environment_schema},
    {"Site compilers", &site_compiler_schema},
    {"CHECKS", &check_file_schema},
    {"DISTROS", &distro_schema},
    {"REPOSITORIES", &repo_schema},
    {"BUILD SYSTEMS", &build_system_schema},
    {"COMPILERS", &compiler_file_schema},
    {"Compiler names in Spack and EasyBuild", &other_names_schema},
    {"GPUS", &gpu_schema},
    {"SDK PACKAGES", &sdk_packages_schema},
    {"SCHEDULERS", &scheduler_schema},
    {"layout.yaml", &layout_schema},
    {"portable.yaml", &portable_data_schema},
    {"clients.yaml", &clients_schema},
    {"guesses.yaml", &guesses_schema},
    {"licenses.yaml", &licenses_schema},
    {"containers.yaml", &containers_schema},
    {"LOCKS", &lock_schema},
    {"Locked packages", &locked_package_schema},
    {"REPORTS", &report_schema},
};

static const char *const type_names[] = {
    [FIELD_TEXT] = "text",    [FIELD_FLAG] = "true/false",   [FIELD_NUMBER] = "number",
    [FIELD_STRINGS] = "list", [FIELD_COMMANDS] = "commands", [FIELD_PAIRS] = "map",
    [FIELD_OPTIONS] = "map",  [FIELD_RECORD] = "map",        [FIELD_MAP] = "map of maps",
    [FIELD_NODE] = "map",     [FIELD_LIST] = "list of maps",
};

typedef struct {
    const char *heading;
    const char *where;
    const char *text;
    GPtrArray *keys; /* Pairs: a key's path, and its description */
} Section;

/* clang-format off */
static const Schema section_schema = {SCHEMA(Section,
    FIELD(Section, NULL, WHERE, where),
    FIELD(Section, "text", TEXT, text, .required = TRUE),
    FIELD(Section, "keys", PAIRS, keys))};

typedef struct {
    GPtrArray *sections;
} Prose;

static const Schema prose_schema = {SCHEMA(Prose,
    FIELD(Prose, "sections", MAP, sections, .required = TRUE, .schema = &section_schema))};
/* clang-format on */

typedef struct {
    Arena *arena;
    GHashTable *places; /* for each Schema, the place in the page that lists its keys */
    const Section *section;
    Json *entries; /* the section's keys, by path */
} Walk;

static gboolean describe_schema(Walk *walk, const Schema *schema, const char *prefix, Json *parent,
                                GError **error);

static gboolean describe_field(Walk *walk, const Field *field, const char *path, GError **error)
{
    Json *entry = json_get(walk->entries, path);
    if (!entry)
        return fail(error, ERROR_INPUT, "%s: the key '%s' has no description\nAdd one under %s.",
                    walk->section->where, path, walk->section->heading);
    /* A schema may read one key twice. The first field gives the type. */
    if (json_get(entry, "type"))
        return TRUE;
    json_set(entry, "type", type_names[field->type]);
    json_set_flag(entry, "required", field->required);
    json_set(entry,
             field->type == FIELD_TEXT      ? "form"
             : field->type == FIELD_STRINGS ? "item-form"
                                            : "name-form",
             field->form ? field->form->description : NULL);
    if (!field->schema)
        return TRUE;
    json_set(entry, "shorthand", field->schema->shorthand);
    const char *place = g_hash_table_lookup(walk->places, field->schema);
    json_set(entry, "see", place);
    if (place)
        return TRUE;
    place = arena_printf(walk->arena, "`%s` in %s", path, walk->section->heading);
    g_hash_table_insert(walk->places, (gpointer)field->schema, (gpointer)place);
    const char *step = field->type == FIELD_MAP ? ".*." : field->type == FIELD_LIST ? "[]." : ".";
    g_autofree char *prefix = g_strconcat(path, step, NULL);
    return describe_schema(walk, field->schema, prefix, entry, error);
}

static gboolean describe_inline(Walk *walk, const Schema *schema, const char *prefix, Json *parent,
                                GError **error)
{
    const char *place = g_hash_table_lookup(walk->places, schema);
    if (!place)
        return describe_schema(walk, schema, prefix, parent, error);
    json_set(json_append_object(json_get(parent, "also")), "place", place);
    return TRUE;
}

static gboolean describe_schema(Walk *walk, const Schema *schema, const char *prefix, Json *parent,
                                GError **error)
{
    for (const Field *field = schema->fields; field->type != FIELD_END; field++) {
        g_autofree char *path = g_strconcat(prefix, field->key, NULL);
        if (field->type == FIELD_INLINE &&
            !describe_inline(walk, field->schema, prefix, parent, error))
            return FALSE;
        if (field->key && !describe_field(walk, field, path, error))
            return FALSE;
    }
    return TRUE;
}

/* An empty line ends a paragraph. An indented paragraph is an example. */
static void describe_text(const char *text, Json *paragraphs)
{
    g_auto(GStrv) pieces = g_strsplit(text, "\n\n", -1);
    for (char **piece = pieces; *piece; piece++) {
        g_autoptr(GPtrArray) lines = strings_split(*piece, "\n");
        Json *paragraph = json_append_object(paragraphs);
        json_set_flag(paragraph, "first", piece == pieces);
        json_set_flag(paragraph, "example", **piece == ' ');
        json_set_strings(paragraph, "lines", lines);
    }
}

static gboolean describe_section(Walk *walk, const Section *section, Json *item, GError **error)
{
    g_autoptr(Json) entries = json_object_new_object();
    walk->section = section;
    walk->entries = entries;
    json_set(item, "heading", section->heading);
    json_set_flag(item, "top", !text_matches(section->heading, "[a-z]"));
    describe_text(section->text, json_add_array(item, "paragraphs"));
    json_add_array(item, "also");
    Json *keys = json_add_array(item, "keys");
    FOR_EACH (const Pair, key, section->keys) {
        Json *entry = json_append_object(keys);
        json_set(entry, "path", key->name + (*key->name == '+'));
        json_set(entry, "description", key->text);
        json_add_array(entry, "also");
        if (key->text && *key->text)
            json_object_object_add(entries, key->name, json_object_get(entry));
    }
    const Schema *schema = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(documented); i++)
        schema = text_is(documented[i].heading, section->heading) ? documented[i].schema : schema;
    if (schema && !describe_schema(walk, schema, "", item, error))
        return FALSE;
    FOR_EACH (const Pair, key, schema ? section->keys : NULL)
        if (*key->name != '+' && !json_get(json_get(entries, key->name), "type"))
            return fail(error, ERROR_INPUT,
                        "%s: no schema has the key '%s'\nRemove the description, or correct the "
                        "key's path.",
                        key->where, key->name);
    return TRUE;
}

gboolean man_formats_describe(const Catalog *catalog, Json *values, GError **error)
{
    const char *path = catalog_find(catalog, DATA_TEMPLATE, "hpcpkg-formats.yaml", error);
    const Prose *prose = path ? schema_read(catalog->arena, &prose_schema, path, error) : NULL;
    if (!prose)
        return FALSE;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(documented); i++) {
        if (!list_find(prose->sections, documented[i].heading))
            return fail(error, ERROR_INPUT, "%s: the section '%s' is missing\nAdd it there.", path,
                        documented[i].heading);
        g_hash_table_insert(places, (gpointer)documented[i].schema,
                            (gpointer)documented[i].heading);
    }
    Walk walk = {.arena = catalog->arena, .places = places};
    Json *items = json_add_array(values, "sections");
    FOR_EACH (const Section, section, prose->sections)
        if (!describe_section(&walk, section, json_append_object(items), error))
            return FALSE;
    return TRUE;
}
