#include "cli/diff_summary.h"

#include "base/arena.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/output.h"

#include <string.h>

enum { MOST_LINES = 5, TOPIC_COLUMNS = 15, HASH_DIGITS = 12 };

typedef struct {
    Arena *arena;
    gboolean shows_all;
    int width;        /* of the first column */
    const char *name; /* each of these two is printed once */
    const char *topic;
} Table;

/* A repository's texts may hold anything, and a terminal would act on some. */
static void print_line(const char *text)
{
    g_autofree char *line = g_strdup(text);
    for (char *at = line; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = '?';
    print_result("%s\n", g_strchomp(line));
}

static void print_row(Table *table, const char *topic, const char *text)
{
    print_line(arena_printf(table->arena, "%-*s  %-*s  %s", table->width, table->name,
                            TOPIC_COLUMNS, text_is(topic, table->topic) ? "" : topic, text));
    table->name = "";
    table->topic = topic;
}

static const char *text_in(Json *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

static gboolean is_hash(const char *text)
{
    return text_matches(text, "^[0-9a-f]{32,}$");
}

static const char *describe(Arena *arena, Json *change)
{
    const char *kind = text_in(change, "change");
    const char *name = text_in(change, "name");
    const char *from = text_in(change, "from");
    const char *to = text_in(change, "to");
    if (text_is(kind, "reordered"))
        return "in another order";
    if (!text_is(kind, "changed")) {
        const char *value = *to ? to : from;
        return arena_printf(arena, "%c %s %s", text_is(kind, "added") ? '+' : '-', name,
                            is_hash(value) ? "" : value);
    }
    if (is_hash(to))
        return *name ? arena_printf(arena, "~ %s", name)
                     : arena_printf(arena, "%.*s -> %.*s", HASH_DIGITS, from, HASH_DIGITS, to);
    const char *detail = text_in(change, "detail");
    return *name ? arena_printf(arena, "~ %s: %s%s%s -> %s", name, detail, *detail ? " " : "", from,
                                to)
                 : arena_printf(arena, "%s -> %s", from, to);
}

static guint count_names(const GPtrArray *changes, const char *kind)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Json, change, changes)
        if (text_is(text_in(change, "change"), kind))
            g_hash_table_add(names, (gpointer)text_in(change, "name"));
    return g_hash_table_size(names);
}

static void print_topic(Table *table, const char *topic, const GPtrArray *changes)
{
    gboolean is_cut = !table->shows_all && changes->len > MOST_LINES &&
                      text_matches(topic, "^(files|root|packages|symbol-versions)$");
    if (is_cut)
        print_row(table, topic,
                  arena_printf(table->arena, "%u added, %u removed, %u changed (-v lists all)",
                               count_names(changes, "added"), count_names(changes, "removed"),
                               count_names(changes, "changed")));
    /* Of a long list, a new mode or type is more news than new contents. */
    guint lines = 0;
    FOR_EACH (Json, change, changes)
        if (!is_cut || (text_matches(text_in(change, "detail"), "^(mode|type|package)$") &&
                        lines++ < MOST_LINES))
            print_row(table, topic, describe(table->arena, change));
}

static void print_changes(Table *table, const char *name, Json *changes)
{
    table->name = name;
    table->topic = NULL;
    /* A new release implies new packages. */
    gboolean hides_packages = FALSE;
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    FOR_EACH_JSON (change, changes) {
        const char *topic = text_in(change, "topic");
        hides_packages |= !table->shows_all && text_matches(topic, "^(version|release)$");
        if (!hides_packages || !text_is(topic, "packages") ||
            !text_is(text_in(change, "change"), "changed"))
            g_ptr_array_add(group, change);
        if (text_is(topic, text_in(json_item(changes, change_index + 1), "topic")))
            continue;
        print_topic(table, topic, group);
        g_ptr_array_set_size(group, 0);
    }
}

static void print_items(Table *table, Json *items, GPtrArray *same)
{
    FOR_EACH_JSON (item, items) {
        const char *state = text_in(item, "state");
        const char *name = text_in(item, "name");
        if (same && text_is(state, "same"))
            strings_add(same, name, NULL);
        table->name = name;
        table->topic = NULL;
        if (text_matches(state, "^(added|removed)$"))
            print_row(table, state, text_in(item, "version"));
        else
            print_changes(table, name, json_get(item, "changes"));
    }
}

static const char *joined(Arena *arena, Json *object, const char *key)
{
    return arena_take(arena,
                      strings_join(json_get_strings(object, key, arena_strings(arena)), ", "));
}

static void print_rebuilds(const Table *table, Json *diff)
{
    Arena *arena = table->arena;
    if (json_length(json_get(diff, "rebuild")))
        print_result("\nRebuilt in the new build, and why:\n");
    FOR_EACH_JSON (item, json_get(diff, "rebuild")) {
        const char *changed = joined(arena, item, "changed");
        const char *below = joined(arena, item, "built-on");
        print_line(arena_printf(arena, "  %-*s  %s%s%s%s", table->width, text_in(item, "component"),
                                *changed || *below ? changed : "other inputs of its build",
                                *changed && *below ? "; " : "", *below ? "built on " : "", below));
    }
    if (json_length(json_get(diff, "other-builds")))
        print_result(
            "\nThese share a changed component. Rebuild them, and publish all together:\n");
    FOR_EACH_JSON (id, json_get(diff, "other-builds"))
        print_line(arena_printf(arena, "  %s", json_object_get_string(id)));
    if (json_length(json_get(diff, "relink")))
        print_result("\nPrograms outside the stack must be linked again if they use:\n");
    FOR_EACH_JSON (item, json_get(diff, "relink"))
        print_line(arena_printf(arena, "  %-*s  %s", table->width, text_in(item, "component"),
                                json_get(item, "prefix") ? arena_printf(arena, "any library in %s",
                                                                        text_in(item, "prefix"))
                                                         : joined(arena, item, "sonames")));
}

static void print_side(Arena *arena, Json *diff, const char *key)
{
    Json *side = json_get(diff, key);
    print_line(arena_printf(arena, "%-4s  %s in %s", key, text_in(side, "id"),
                            text_in(side, json_get(side, "repo") ? "repo" : "folder")));
}

static int widest_name(Json *items, int width)
{
    FOR_EACH_JSON (item, items)
        width = MAX(width, (int)strlen(text_in(item, "name")));
    return width;
}

void diff_summary_print(Json *diff, gboolean shows_all)
{
    g_autoptr(Arena) arena = arena_new();
    print_side(arena, diff, "from");
    print_side(arena, diff, "to");
    const char *unknown = joined(arena, diff, "unknown");
    Table table = {arena, shows_all, (int)strlen("COMPONENT"), "COMPONENT", NULL};
    table.width = widest_name(json_get(diff, "components"),
                              widest_name(json_get(diff, "stack"), table.width));
    if (json_object_get_boolean(json_get(diff, "differs"))) {
        GPtrArray *same = arena_strings(arena);
        print_result("\n");
        print_row(&table, "WHAT", "CHANGE");
        print_changes(&table, "(all)", json_get(diff, "changes"));
        print_items(&table, json_get(diff, "components"), same);
        print_items(&table, json_get(diff, "stack"), NULL);
        if (same->len) {
            print_result("\n");
            print_line(arena_printf(arena, "The same packages: %s",
                                    arena_take(arena, strings_join(same, ", "))));
        }
        print_rebuilds(&table, diff);
    } else {
        print_result("\nNo differences%s.\n", *unknown ? " in what is known" : "");
    }
    if (*unknown)
        print_result("\nUnknown, since an earlier hpcpkg did not record it: %s\n", unknown);
}
