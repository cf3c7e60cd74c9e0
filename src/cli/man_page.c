#include "cli/man_page.h"

#include "base/error.h"
#include "base/list.h"
#include "base/shipped.h"
#include "base/text.h"
#include "cli/man_formats.h"
#include "cli/output.h"

/* Escapes running text, but not a macro's argument. roff may print a plain '-', '~' or '^' as a
 * character that no shell accepts. Text between backticks becomes bold. */
static void escape_roff(GString *out, const char *text)
{
    gboolean is_bold = FALSE;
    if (*text == '.')
        g_string_append(out, "\\&");
    for (; *text; text++) {
        const char plain[] = {*text, '\0'};
        is_bold ^= *text == '`';
        g_string_append(out, *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '~'  ? "\\(ti"
                             : *text == '^'  ? "\\(ha"
                             : *text == '`'  ? (is_bold ? "\\fB" : "\\fR")
                                             : plain);
    }
}

static void describe_option(const Option *option, Json *item)
{
    const char letter[] = {option->letter, '\0'};
    json_set(item, "name", option->name);
    json_set(item, "letter", letter);
    json_set(item, "placeholder", option->placeholder);
    json_set(item, "help", option->help);
}

static char *commands_with(const Command *commands, OptionUse use)
{
    g_autoptr(GPtrArray) names = strings_new();
    for (const Command *command = commands; command->name; command++)
        if (command->use & use)
            strings_add(names, command->name, NULL);
    return use == FOR_ALL ? g_strdup("every command") : strings_join(names, ", ");
}

/* Options that the same commands take are one group. */
static void describe_options(const Command *commands, Json *groups)
{
    g_autoptr(GHashTable) by_use = g_hash_table_new(NULL, NULL);
    for (const Option *option = options; option->name; option++) {
        Json *members = g_hash_table_lookup(by_use, GUINT_TO_POINTER(option->use));
        if (!members) {
            Json *group = json_append_object(groups);
            g_autofree char *names = commands_with(commands, option->use);
            json_set(group, "for", names);
            members = json_add_array(group, "options");
            g_hash_table_insert(by_use, GUINT_TO_POINTER(option->use), members);
        }
        describe_option(option, json_append_object(members));
    }
}

static void describe_commands(const Command *commands, Json *values)
{
    Json *items = json_add_array(values, "commands");
    for (const Command *command = commands; command->name; command++) {
        Json *item = json_append_object(items);
        json_set(item, "name", command->name);
        json_set(item, "operands", command->operands);
        json_set(item, "summary", command->summary);
    }
    describe_options(commands, json_add_array(values, "groups"));
}

gboolean man_page_print(const Command *commands, const char *name, GError **error)
{
    if (name && !text_is(name, "formats"))
        return fail(error, ERROR_INPUT,
                    "--man: unknown page '%s'\nGive --man for hpcpkg(1), or --man formats for "
                    "hpcpkg-formats(5).",
                    name);
    if (!shipped_require(error))
        return FALSE;
    g_autoptr(Arena) arena = arena_new();
    const Catalog catalog = {.arena = arena, .shipped = shipped_folder()};
    g_autoptr(Json) values = json_object_new_object();
    json_set(values, "version", HPCPKG_VERSION);
    if (!name)
        describe_commands(commands, values);
    else if (!man_formats_describe(&catalog, values, error))
        return FALSE;
    const char *page = catalog_render(&catalog, name ? "hpcpkg-formats.5" : "hpcpkg.1", values,
                                      escape_roff, error);
    if (page)
        print_result("%s", page);
    return page != NULL;
}
