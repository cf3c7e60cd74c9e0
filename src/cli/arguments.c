#include "cli/arguments.h"

#include "base/error.h"
#include "base/list.h"
#include "base/schema.h"
#include "base/text.h"
#include "cli/output.h"

#include <stdlib.h>
#include <string.h>

enum { USAGE_COLUMNS = 24 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GOptionEntry, g_free)

typedef struct {
    Arena *arena;
    const Command *command;
    GPtrArray *given;
} Collector;

static gboolean collect(const char *spelling, const char *value, gpointer data,
                        GError **error G_GNUC_UNUSED)
{
    const Collector *collector = data;
    for (const Option *option = options; option->name; option++)
        if (spelling[1] == '-' ? text_is(option->name, spelling + 2)
                               : option->letter == spelling[1])
            pairs_add(collector->arena, collector->given, option->name, value ? value : "true");
    return TRUE;
}

static GOptionEntry *entries_for(const Command *command)
{
    size_t count = 0;
    while (options[count].name)
        count++;
    GOptionEntry *entries = g_new0(GOptionEntry, count + 1);
    GOptionEntry *next = entries;
    for (const Option *option = options; option->name; option++) {
        if (!(option->use & command->use))
            continue;
        /* As a file name, a value passes through no character set conversion. */
        int flags = option->value == OPTION_SWITCH ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
        *next++ = (GOptionEntry){.long_name = option->name,
                                 .short_name = option->letter,
                                 .flags = flags,
                                 .arg = G_OPTION_ARG_CALLBACK,
                                 .arg_data = (gpointer)collect};
    }
    return entries;
}

/* GLib takes "-j 4" but not make's "-j4". */
static char **with_jobs_split(char **words)
{
    GPtrArray *split = g_ptr_array_new();
    gboolean is_operand = FALSE;
    for (; *words; words++) {
        is_operand = is_operand || text_is(*words, "--");
        gboolean is_joined = !is_operand && text_matches(*words, "^-j[0-9]+$");
        if (is_joined)
            g_ptr_array_add(split, g_strdup("-j"));
        g_ptr_array_add(split, g_strdup(*words + (is_joined ? strlen("-j") : 0)));
    }
    g_ptr_array_add(split, NULL);
    return (char **)g_ptr_array_free(split, FALSE);
}

/* GLib would drop the value, and so take --dry-run=no for --dry-run. */
static gboolean check_switches(char **words, GError **error)
{
    for (; *words && !text_is(*words, "--"); words++) {
        g_autofree char *name = text_capture(*words, "\\A--([a-z-]+)=");
        const Option *option = option_find(name);
        if (option && option->value == OPTION_SWITCH)
            return fail(error, ERROR_INPUT, "--%s takes no value\nGive it alone, or leave it out.",
                        name);
    }
    return TRUE;
}

/* GLib's own ellipsis comes out as a question mark in the C locale, so --help is ours to answer. */
static gboolean show_help(const char *spelling G_GNUC_UNUSED, const char *value G_GNUC_UNUSED,
                          gpointer data, GError **error G_GNUC_UNUSED)
{
    const Command *command = ((const Collector *)data)->command;
    print_result("Usage: hpcpkg %s [OPTION...]%s%s\n\n%s\n\n", command->name,
                 command->operands ? " " : "", command->operands ? command->operands : "",
                 command->summary);
    for (const Option *option = options; option->name; option++) {
        if (!(option->use & command->use))
            continue;
        g_autofree char *usage = g_strjoin(" ", option->name, option->placeholder, NULL);
        const char letter[] = {option->letter ? '-' : '\0', option->letter, ',', '\0'};
        print_result("  %-3s --%-*s %s\n", letter, USAGE_COLUMNS, usage, option->help);
    }
    print_result(
        "\nEach option can also be set as HPCPKG_NAME in the environment, or as 'name: value' "
        "in\n./hpcpkg.yaml, ~/.config/hpcpkg/config.yaml or /etc/hpcpkg/config.yaml.\n");
    exit(EXIT_SUCCESS);
}

static void explain(const Command *command, const GError *cause, GError **error)
{
    g_autofree char *unknown = text_capture(cause->message, "^Unknown option (-[^=]*)");
    if (unknown) {
        g_autoptr(GPtrArray) known = option_names("--", command->use);
        g_autofree char *advice = text_suggest(unknown, known);
        error_set(error, ERROR_INPUT, "'%s' has no option %s\n%s", command->name, unknown, advice);
    } else {
        error_set(error, ERROR_INPUT, "%s", cause->message);
    }
    error_advise(error, "See: hpcpkg %s --help", command->name);
}

GPtrArray *arguments_parse(Arena *arena, const Command *command, char **words, GPtrArray *operands,
                           GError **error)
{
    static const GOptionEntry help[] = {
        {"help", 'h', G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, (gpointer)show_help, NULL, NULL},
        {0}};
    if (!check_switches(words, error))
        return NULL;
    Collector collector = {arena, command, arena_list(arena)};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GOptionEntry) entries = entries_for(command);
    GOptionGroup *group = g_option_group_new(command->name, "", "", &collector, NULL);
    g_option_group_add_entries(group, entries);
    g_option_group_add_entries(group, help);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, FALSE);
    g_auto(GStrv) rest = with_jobs_split(words);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &rest, &cause)) {
        explain(command, cause, error);
        return NULL;
    }
    for (char **word = rest + 1; *word; word++)
        if (operands->len || !text_is(*word, "--"))
            strings_add(operands, *word, NULL);
    if (operands->len && !command->operands)
        return fail_null(error, ERROR_INPUT,
                         "'%s' takes options only, not '%s'\nSee: hpcpkg %s --help", command->name,
                         (char *)list_item(operands, 0), command->name);
    return collector.given;
}
