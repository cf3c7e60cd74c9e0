#include "model/stack.h"

#include "base/error.h"
#include "base/list.h"
#include "model/forms.h"

/* clang-format off */
static const Schema choice_schema = {.shorthand = "version", SCHEMA(Choice,
    FIELD(Choice, "version", TEXT, version, .required = TRUE, .form = &form_version),
    FIELD(Choice, "prefix", TEXT, prefix, .form = &form_prefix),
    FIELD(Choice, NULL, INLINE, amendment, .schema = &amendment_schema))};

static const Schema stack_schema = {SCHEMA(Stack,
    FIELD(Stack, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Stack, "summary", TEXT, summary, .form = &form_line),
    FIELD(Stack, "version", TEXT, version, .required = TRUE, .form = &form_version),
    FIELD(Stack, "variant", TEXT, variant, .form = &form_tag),
    FIELD(Stack, "components", MAP, components, .required = TRUE, .form = &form_name,
          .schema = &choice_schema))};

static const Schema site_choice_schema = {SCHEMA(Choice,
    FIELD(Choice, NULL, INLINE, amendment, .schema = &amendment_schema))};

static const Schema site_distro_schema = {SCHEMA(SiteDistro,
    FIELD(SiteDistro, "settings", OPTIONS, settings))};

static const Schema site_schema = {SCHEMA(Site,
    FIELD(Site, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Site, "summary", TEXT, summary, .form = &form_line),
    FIELD(Site, "suggest-when-unreachable", FLAG, suggest_when_unreachable),
    FIELD(Site, "caveat", TEXT, caveat),
    FIELD(Site, "settings", OPTIONS, settings),
    FIELD(Site, "distros", MAP, distros, .schema = &site_distro_schema),
    FIELD(Site, "components", MAP, components, .form = &form_name,
          .schema = &site_choice_schema))};
/* clang-format on */

const Stack *stack_load(const Catalog *catalog, const char *name, GError **error)
{
    const char *path = catalog_find(catalog, DATA_STACK, name, error);
    const Stack *stack = path ? schema_read(catalog->arena, &stack_schema, path, error) : NULL;
    if (stack && stack->components->len == 0)
        return fail_null(error, ERROR_INPUT,
                         "%s: the stack has no components\nName one: components: {hello: \"1.0\"}",
                         path);
    FOR_EACH (const Choice, choice, stack ? stack->components : NULL)
        if (choice->prefix &&
            !form_check(&form_installable, choice->amendment.where, choice->prefix, error))
            return NULL;
    return stack;
}

const Site *site_load(const Catalog *catalog, const char *name, GError **error)
{
    const char *path = catalog_find(catalog, DATA_SITE, name, error);
    return path ? schema_read(catalog->arena, &site_schema, path, error) : NULL;
}
