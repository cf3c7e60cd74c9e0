#include "cli/clean_summary.h"

#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/output.h"

#define ROW "  %-12s %8s %9s %7s %9s %9s\n"

typedef struct {
    const char *name;
    gint64 entries;
    gint64 size;
    gint64 in_use;
    gint64 removed;
    gint64 freed;
} Tally;

static Tally *tally_for(GPtrArray *tallies, const char *kind)
{
    Tally *tally = list_find(tallies, kind);
    if (!tally) {
        tally = g_new0(Tally, 1);
        tally->name = kind;
        g_ptr_array_add(tallies, tally);
    }
    return tally;
}

/* A file with several links counts for the first kind that has one. */
static GPtrArray *tally_kinds(const Survey *survey)
{
    GPtrArray *tallies = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    FOR_EACH (const CacheItem, item, survey->items) {
        if (item->role == ITEM_LOCK)
            continue;
        Tally *tally = tally_for(tallies, item->kind);
        if (item->is_removed) {
            tally->removed++;
            tally->freed += item->freed;
            continue;
        }
        tally->entries++;
        tally->in_use += item->is_in_use;
        tally->size += item->own_size;
        FOR_EACH (SharedFile, file, item->shared)
            if (g_hash_table_add(counted, file))
                tally->size += file->size;
    }
    list_sort_by_name(tallies);
    return tallies;
}

Json *clean_describe(const char *cache, const Survey *survey, const TrimLimits *limits)
{
    Json *document = json_object_new_object();
    json_set(document, "cache", cache);
    json_set_flag(document, "dry-run", limits->is_dry_run);
    json_set_number(document, "size", survey->size);
    gint64 freed = 0;
    Json *kinds = json_add_object(document, "kinds");
    g_autoptr(GPtrArray) tallies = tally_kinds(survey);
    FOR_EACH (const Tally, tally, tallies) {
        Json *row = json_add_object(kinds, tally->name);
        json_set_number(row, "entries", tally->entries);
        json_set_number(row, "size", tally->size);
        json_set_number(row, "in-use", tally->in_use);
        json_set_number(row, "removed", tally->removed);
        json_set_number(row, "freed", tally->freed);
        freed += tally->freed;
    }
    json_set_number(document, "freed", freed);
    Json *removed = json_add_array(document, "removed");
    FOR_EACH (const CacheItem, item, survey->items)
        if (item->is_removed && item->role != ITEM_LOCK)
            json_object_array_add(removed, json_object_new_string(path_below(item->path, cache)));
    json_set_strings(document, "links", survey->links);
    return document;
}

static gint64 number_at(Json *object, const char *key)
{
    return json_object_get_int64(json_get(object, key));
}

static char *cell_of(Json *row, const char *key, gboolean is_size)
{
    gint64 number = number_at(row, key);
    return !number   ? g_strdup("-")
           : is_size ? text_size(number)
                     : g_strdup_printf("%" G_GINT64_FORMAT, number);
}

static void print_kinds(Json *kinds)
{
    print_result(ROW, "kind", "entries", "size", "in use", "removed", "freed");
    struct json_object_iter kind;
    json_object_object_foreachC (kinds, kind) {
        Json *row = kind.val;
        g_autofree char *entries = cell_of(row, "entries", FALSE);
        g_autofree char *size = cell_of(row, "size", TRUE);
        g_autofree char *in_use = cell_of(row, "in-use", FALSE);
        g_autofree char *removed = cell_of(row, "removed", FALSE);
        g_autofree char *freed = cell_of(row, "freed", TRUE);
        print_result(ROW, kind.key, entries, size, in_use, removed, freed);
    }
}

static void print_advice(gint64 size, const TrimLimits *limits)
{
    gboolean has_limit = limits->most_age != NO_LIMIT || limits->most_size != NO_LIMIT;
    if (limits->removes_all || (limits->most_size != NO_LIMIT && size > limits->most_size))
        print_result("A running hpcpkg uses the rest. Clean again when it has ended.\n");
    else if (!has_limit)
        print_result("To trim it, add --older-than 30d, --max-size 20G or --all.\n");
}

void clean_print(Json *document, const TrimLimits *limits, gboolean names_each)
{
    const char *cache = json_get_text(document, "cache");
    Json *removed = json_get(document, "removed");
    FOR_EACH_JSON (path, names_each ? removed : NULL)
        print_result("%s %s\n", limits->is_dry_run ? "would remove" : "removed",
                     json_object_get_string(path));
    if (json_object_object_length(json_get(document, "kinds")))
        print_kinds(json_get(document, "kinds"));
    FOR_EACH_JSON (link, json_get(document, "links"))
        print_result("%s is a link, and was not followed.\n", json_object_get_string(link));
    gint64 size = number_at(document, "size");
    g_autofree char *freed = text_size(number_at(document, "freed"));
    g_autofree char *left = size ? text_size(size) : g_strdup("nothing");
    if (json_length(removed) == 0)
        print_result("Nothing to remove. %s holds %s.\n", cache, left);
    else if (limits->is_dry_run)
        print_result("Would free %s. %s would then hold %s.\n", freed, cache, left);
    else
        print_result("Freed %s. %s now holds %s.\n", freed, cache, left);
    if (size)
        print_advice(size, limits);
}
