#include "model/licenses.h"

#include "base/list.h"
#include "base/schema.h"
#include "base/text.h"
#include "model/schemas.h"

/* clang-format off */
const Schema licenses_schema = {SCHEMA(Licenses,
    FIELD(Licenses, "licenses", STRINGS, licenses, .required = TRUE),
    FIELD(Licenses, "exceptions", STRINGS, exceptions))};
/* clang-format on */

const Licenses *licenses_load(const Catalog *catalog, GError **error)
{
    const char *path = catalog_find(catalog, DATA_COMMON, "licenses", error);
    return path ? schema_read(catalog->arena, &licenses_schema, path, error) : NULL;
}

gboolean licenses_accept(const Licenses *known, const char *text)
{
    g_autofree char *opened = text_replace(text, "(", " ( ");
    g_autofree char *spaced = text_replace(opened, ")", " ) ");
    g_autoptr(GPtrArray) words = strings_split(spaced, " ");
    /* One character for each word, so that a regex can be the grammar. */
    g_autoptr(GString) shape = g_string_new(NULL);
    FOR_EACH (const char, word, words)
        g_string_append(shape, strings_contain(known->licenses, word)     ? "L"
                               : strings_contain(known->exceptions, word) ? "E"
                               : text_matches(word, "^(AND|OR)$")         ? "&"
                               : text_matches(word, "^(WITH|[()])$")      ? word
                                                                          : "?");
    return text_matches(shape->str, "^((L(?:WITHE)?|\\((?1)\\))(?:&(?2))*)$");
}
