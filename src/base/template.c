#include "base/template.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A spec takes seven tags and some 200 bytes for each file of its package. */
enum { MOST_DEPTH = 16, MOST_TAGS = 10000000, MOST_BYTES = 256 << 20 };

typedef struct Scope {
    Json *value;
    const struct Scope *outer;
    int depth;
} Scope;

typedef struct {
    const char *text;
    Escape escape;
    const char *where;
    GString *out;
    size_t tags;
    size_t passed_over; /* the bytes of tags, and of sections that are left out */
} Renderer;

typedef struct {
    char kind; /* '#', '^', '/', or 0 for a value */
    char name[64];
    const char *start;
    const char *end;
} Tag;

static gboolean parse_tag(const Renderer *renderer, const char *open, Tag *tag, GError **error)
{
    const char *close = strstr(open, "}}");
    const char *name = open + 2;
    *tag = (Tag){.start = open};
    if (close && name < close && strchr("#^/", *name))
        tag->kind = *name++;
    if (!close || (size_t)(close - name) >= sizeof tag->name)
        return fail(error, ERROR_INPUT, "%s: '{{' is not closed\nEnd the name with '}}'.",
                    renderer->where);
    /* g_strlcpy would measure all the rest of the template, at every tag. */
    memcpy(tag->name, name, (size_t)(close - name));
    g_strstrip(tag->name);
    tag->end = close + 2;
    if (tag->kind && (open == renderer->text || open[-1] == '\n') && *tag->end == '\n')
        tag->end++;
    return TRUE;
}

static Json *look_up(const Scope *scope, const char *name)
{
    if (text_is(name, "."))
        return scope->value;
    g_auto(GStrv) keys = g_strsplit(name, ".", -1);
    for (; scope && keys[0]; scope = scope->outer) {
        Json *value = scope->value;
        for (char **key = keys; value && *key; key++)
            value = json_get(value, *key);
        if (value)
            return value;
    }
    return NULL;
}

static void collect_names(Json *value, const char *path, GPtrArray *names)
{
    if (!json_object_is_type(value, json_type_object)) {
        if (*path)
            strings_add_once(names, path);
        return;
    }
    json_object_iter member;
    json_object_object_foreachC (value, member) {
        g_autofree char *longer = g_strconcat(path, *path ? "." : "", member.key, NULL);
        collect_names(member.val, longer, names);
    }
}

static gboolean render_value(const Renderer *renderer, const Scope *scope, const char *name,
                             GError **error)
{
    Json *value = look_up(scope, name);
    if (value && !json_object_is_type(value, json_type_object) &&
        !json_object_is_type(value, json_type_array)) {
        renderer->escape(renderer->out, json_object_get_string(value));
        return TRUE;
    }
    g_autoptr(GPtrArray) names = strings_new();
    for (; scope; scope = scope->outer)
        collect_names(scope->value, "", names);
    g_autofree char *advice = text_suggest(name, names);
    return fail(error, ERROR_INPUT, "%s: {{%s}} has no value here\n%s", renderer->where, name,
                advice);
}

static size_t repetitions(Json *value)
{
    if (json_object_is_type(value, json_type_array))
        return json_length(value);
    return json_object_is_type(value, json_type_object) || json_object_get_boolean(value);
}

/* Sections in sections multiply, whether or not they print. */
static gboolean check_extent(const Renderer *renderer, GError **error)
{
    return (renderer->tags <= MOST_TAGS &&
            renderer->out->len + renderer->passed_over <= MOST_BYTES) ||
           fail(error, ERROR_INPUT,
                "%s: the template expands to more than %d MiB or %d tags\nLook for a loop over a "
                "list inside another loop.",
                renderer->where, MOST_BYTES >> 20, MOST_TAGS);
}

static const char *render_until(Renderer *renderer, const char *at, const Scope *scope,
                                const char *section, gboolean silent, GError **error);

static const char *render_section(Renderer *renderer, const Tag *tag, const Scope *scope,
                                  gboolean silent, GError **error)
{
    if (scope->depth == MOST_DEPTH)
        return fail_null(error, ERROR_INPUT, "%s: sections are nested more than %d deep",
                         renderer->where, MOST_DEPTH);
    Json *value = silent ? NULL : look_up(scope, tag->name);
    size_t count = tag->kind == '#' ? repetitions(value) : !repetitions(value);
    Scope inner = {scope->value, scope, scope->depth + 1};
    if (silent || count == 0 || tag->kind == '^')
        return render_until(renderer, tag->end, &inner, tag->name, silent || count == 0, error);
    const char *after = tag->end;
    for (size_t i = 0; after && i < count; i++) {
        inner.value = json_length(value) ? json_object_array_get_idx(value, i) : value;
        after = render_until(renderer, tag->end, &inner, tag->name, FALSE, error);
    }
    return after;
}

/* Returns what follows the end of `section`, or of the text when that is NULL. */
static const char *render_until(Renderer *renderer, const char *at, const Scope *scope,
                                const char *section, gboolean silent, GError **error)
{
    for (const char *open; (open = strstr(at, "{{"));) {
        Tag tag;
        if (!parse_tag(renderer, open, &tag, error))
            return NULL;
        if (!silent)
            g_string_append_len(renderer->out, at, open - at);
        renderer->tags++;
        renderer->passed_over += (size_t)(tag.end - (silent ? at : open));
        if (!check_extent(renderer, error))
            return NULL;
        if (tag.kind == '/')
            return text_is(tag.name, section)
                       ? tag.end
                       : fail_null(error, ERROR_INPUT, "%s: {{/%s}} closes no open section",
                                   renderer->where, tag.name);
        at = tag.kind ? render_section(renderer, &tag, scope, silent, error) : tag.end;
        if (!at || (!tag.kind && !silent && !render_value(renderer, scope, tag.name, error)))
            return NULL;
    }
    if (section)
        return fail_null(error, ERROR_INPUT, "%s: {{/%s}} is missing", renderer->where, section);
    g_string_append(renderer->out, at);
    return at + strlen(at);
}

char *template_render(const char *text, Json *values, Escape escape, const char *where,
                      GError **error)
{
    Renderer renderer = {.text = text, .escape = escape, .where = where, .out = g_string_new(NULL)};
    const char *end = render_until(&renderer, text, &(Scope){.value = values}, NULL, FALSE, error);
    return g_string_free(renderer.out, end == NULL);
}

gboolean template_render_each(const GPtrArray *strings, Json *values, const char *where,
                              GPtrArray *rendered, GError **error)
{
    FOR_EACH (const char, text, strings) {
        char *result = template_render(text, values, escape_none, where, error);
        if (!result)
            return FALSE;
        g_ptr_array_add(rendered, result);
    }
    return TRUE;
}

Json *version_values(const char *version)
{
    Json *values = json_object_new_object();
    g_auto(GStrv) parts = g_strsplit(version, ".", 3);
    const char *minor = parts[0] && parts[1] ? parts[1] : "0";
    const char *rest = parts[0] && parts[1] && parts[2] ? parts[2] : "0";
    g_autofree char *series = g_strjoin(".", parts[0], minor, NULL);
    g_autofree char *full = g_strjoin(".", series, rest, NULL);
    g_autofree char *number = g_strdup_printf(
        "%s%02u%02u", parts[0], (guint)strtoul(minor, NULL, 10), (guint)strtoul(rest, NULL, 10));
    json_set(values, "version", version);
    json_set(values, "number", number);
    json_set(values, "major", parts[0]);
    json_set(values, "minor", minor);
    json_set(values, "full", full);
    json_set(values, "short", text_is(rest, "0") ? series : full);
    return values;
}
