#include "base/yaml.h"

#include "base/error.h"
#include "base/files.h"
#include "base/input.h"
#include "base/list.h"

#include <string.h>
#include <yaml.h>

enum { MOST_BYTES = 16 << 20, MOST_DEPTH = 32, MOST_NODES = 200000, MOST_KEYS = 5000 };

typedef struct {
    Arena *arena;
    const char *path;
    const char *content;
    yaml_parser_t parser;
    yaml_event_t event;
    GHashTable *anchors;
    size_t written_nodes;
} Reader;

static const char *advice_for(const Reader *reader)
{
    /* libyaml has stopped at this character, in its own UTF-8 copy of the text. */
    const yaml_char_t *stop = reader->parser.buffer.pointer;
    if (reader->parser.error == YAML_SCANNER_ERROR && *stop == '\t')
        return "Indent with spaces: YAML allows no tabs there.";
    if (reader->parser.error == YAML_SCANNER_ERROR && *stop == '`')
        return "Take out the ``` lines: they are Markdown, not YAML.";
    if (strstr(reader->content, "\xc2\xa0"))
        return "Replace the file's no-break spaces, as copied from a web page, with plain ones.";
    return "Fix the YAML there; a value that starts with {{ or * or contains ': ' needs quotes.";
}

static gboolean advance(Reader *reader, GError **error)
{
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return TRUE;
    const yaml_parser_t *parser = &reader->parser;
    size_t line = parser->problem_mark.line;
    const char *advice = advice_for(reader);
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += reader->content[i] == '\n';
        advice = "Save the file as UTF-8.";
    }
    return fail(error, ERROR_INPUT, "%s:%zu: %s\n%s", reader->path, line + 1, parser->problem,
                advice);
}

static const YamlNode *read_node(Reader *reader, int depth, GError **error);

static gboolean fail_excess(const char *where, const char *how, int limit, const char *unit,
                            GError **error)
{
    return fail(error, ERROR_INPUT,
                "%s: %s %d %s\nThat is far more than hpcpkg's files need. Check that this is the "
                "right file.",
                where, how, limit, unit);
}

static gboolean count_in(YamlNode *parent, const YamlNode *child, GError **error)
{
    YamlExtent *extent = &parent->extent;
    extent->nodes += child->extent.nodes + 1;
    extent->bytes += child->extent.bytes;
    extent->depth = MAX(extent->depth, child->extent.depth + 1);
    if (extent->nodes > MOST_NODES)
        return fail_excess(parent->where, "more than", MOST_NODES,
                           "values once aliases are expanded", error);
    if (extent->bytes > MOST_BYTES)
        return fail_excess(parent->where, "more than", MOST_BYTES >> 20,
                           "MiB of text once aliases are expanded", error);
    return extent->depth <= MOST_DEPTH ||
           fail_excess(parent->where, "nested more than", MOST_DEPTH, "deep", error);
}

static gboolean add_entry(YamlNode *map, const YamlEntry *entry, GError **error)
{
    g_ptr_array_add(map->items, (gpointer)entry);
    return map->items->len <= MOST_KEYS ||
           fail_excess(entry->where, "more than", MOST_KEYS, "keys in one map", error);
}

static gboolean read_entry(Reader *reader, YamlNode *map, const YamlNode *key, int depth,
                           GError **error)
{
    if (key->kind != YAML_TEXT)
        return fail(error, ERROR_INPUT,
                    "%s: a key must be text\nPut quotes around a value that starts with {{.",
                    key->where);
    const YamlEntry *earlier = list_find(map->items, key->text);
    if (earlier)
        return fail(error, ERROR_INPUT, "%s: duplicate key '%s'\nIt is also at %s; keep one.",
                    key->where, key->text, earlier->where);
    const YamlNode *value = advance(reader, error) ? read_node(reader, depth, error) : NULL;
    if (!value)
        return FALSE;
    YamlEntry *entry = arena_new0(reader->arena, YamlEntry);
    *entry = (YamlEntry){key->text, key->where, value};
    return count_in(map, value, error) && add_entry(map, entry, error);
}

static gboolean take_missing_keys(YamlNode *map, const YamlNode *from, const char *where,
                                  GError **error)
{
    if (from->kind != YAML_MAP)
        return fail(error, ERROR_INPUT,
                    "%s: '<<' takes a map, or a list of maps\nWrite it as <<: *NAME.", where);
    FOR_EACH (const YamlEntry, entry, from->items)
        if (!list_find(map->items, entry->name) && !add_entry(map, entry, error))
            return FALSE;
    return TRUE;
}

/* As YAML 1.1 has it: the map's own keys win, and then those of the first map named. */
static gboolean apply_merge_key(YamlNode *map, GError **error)
{
    YamlEntry *merge = list_find(map->items, "<<");
    if (!merge)
        return TRUE;
    g_ptr_array_remove(map->items, merge);
    if (merge->value->kind != YAML_LIST)
        return take_missing_keys(map, merge->value, merge->where, error);
    FOR_EACH (const YamlNode, from, merge->value->items)
        if (!take_missing_keys(map, from, merge->where, error))
            return FALSE;
    return TRUE;
}

static gboolean read_items(Reader *reader, YamlNode *node, int depth, GError **error)
{
    if (depth > MOST_DEPTH)
        return fail_excess(node->where, "nested more than", MOST_DEPTH, "deep", error);
    node->items = arena_list(reader->arena);
    while (advance(reader, error)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return TRUE;
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return apply_merge_key(node, error);
        const YamlNode *item = read_node(reader, depth, error);
        if (!item || !count_in(node, item, error))
            return FALSE;
        if (node->kind == YAML_LIST)
            g_ptr_array_add(node->items, (gpointer)item);
        else if (!read_entry(reader, node, item, depth, error))
            return FALSE;
    }
    return FALSE;
}

static gboolean read_text(Reader *reader, YamlNode *node, GError **error)
{
    node->text = arena_copy(reader->arena, (const char *)reader->event.data.scalar.value);
    node->extent.bytes = strlen(node->text);
    return node->extent.bytes == reader->event.data.scalar.length ||
           fail(error, ERROR_INPUT, "%s: a value contains a NUL character\nTake it out.",
                node->where);
}

static const YamlNode *read_node(Reader *reader, int depth, GError **error)
{
    const yaml_event_t *event = &reader->event;
    const char *where =
        arena_printf(reader->arena, "%s:%zu", reader->path, event->start_mark.line + 1);
    if (++reader->written_nodes > MOST_NODES) {
        fail_excess(where, "more than", MOST_NODES, "values", error);
        return NULL;
    }
    if (event->type == YAML_ALIAS_EVENT) {
        const char *name = (const char *)event->data.alias.anchor;
        const YamlNode *named = g_hash_table_lookup(reader->anchors, name);
        return named ? named
                     : fail_null(error, ERROR_INPUT,
                                 "%s: no anchor named '%s'\nPut quotes around a glob that starts "
                                 "with *.",
                                 where, name);
    }
    YamlNode *node = arena_new0(reader->arena, YamlNode);
    node->where = where;
    node->kind = event->type == YAML_SCALAR_EVENT          ? YAML_TEXT
                 : event->type == YAML_MAPPING_START_EVENT ? YAML_MAP
                                                           : YAML_LIST;
    /* The events of all three kinds start with these two members. */
    const char *tag = (const char *)event->data.scalar.tag;
    g_autofree char *anchor = g_strdup((const char *)event->data.scalar.anchor);
    if (tag && *tag == '!')
        return fail_null(error, ERROR_INPUT,
                         "%s: unknown tag '%s'\nPut quotes around a value that starts with !.",
                         where, tag);
    if (node->kind == YAML_TEXT ? !read_text(reader, node, error)
                                : !read_items(reader, node, depth + 1, error))
        return NULL;
    if (anchor)
        g_hash_table_insert(reader->anchors, g_steal_pointer(&anchor), node);
    return node;
}

static gboolean is_blank(const YamlNode *node)
{
    return node->kind == YAML_TEXT && !*node->text;
}

static const YamlNode *read_stream(Reader *reader, GError **error)
{
    YamlNode *blank = arena_new0(reader->arena, YamlNode);
    *blank = (YamlNode){.where = arena_printf(reader->arena, "%s:1", reader->path), .text = ""};
    const YamlNode *document = blank;
    while (advance(reader, error)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return document;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const YamlNode *next = advance(reader, error) ? read_node(reader, 0, error) : NULL;
        if (!next)
            return NULL;
        if (!is_blank(next) && !is_blank(document))
            return fail_null(error, ERROR_INPUT,
                             "%s: a second YAML document\nGive it a file of its own.", next->where);
        document = is_blank(next) ? document : next;
    }
    return NULL;
}

const YamlNode *yaml_read(Arena *arena, const char *path, GError **error)
{
    gsize size;
    g_autofree char *content = input_read(path, INPUT_MOST_TEXT_BYTES, &size, error);
    if (!content)
        return NULL;
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.arena = arena, .path = path, .content = content, .anchors = anchors};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)content, size);
    const YamlNode *document = read_stream(&reader, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return document;
}

const YamlNode *yaml_get(const YamlNode *map, const char *key)
{
    const YamlEntry *entry = map->kind == YAML_MAP ? list_find(map->items, key) : NULL;
    return entry ? entry->value : NULL;
}

char *yaml_path_beside(const char *where, const char *path)
{
    g_autofree char *beside = g_path_get_dirname(where);
    g_autofree char *folder = path_absolute(beside);
    return path_normalize(folder, path);
}

const YamlNode *yaml_merge(Arena *arena, const YamlNode *base, const YamlNode *over)
{
    if (base->kind != YAML_MAP || over->kind != YAML_MAP)
        return over;
    YamlNode *merged = arena_new0(arena, YamlNode);
    *merged = (YamlNode){.kind = YAML_MAP, .where = over->where, .items = arena_list(arena)};
    FOR_EACH (const YamlEntry, inherited, base->items) {
        const YamlEntry *own = list_find(over->items, inherited->name);
        YamlEntry *entry = arena_new0(arena, YamlEntry);
        *entry = own ? *own : *inherited;
        if (own)
            entry->value = yaml_merge(arena, inherited->value, own->value);
        g_ptr_array_add(merged->items, entry);
    }
    FOR_EACH (YamlEntry, own, over->items)
        if (!list_find(base->items, own->name))
            g_ptr_array_add(merged->items, own);
    return merged;
}
