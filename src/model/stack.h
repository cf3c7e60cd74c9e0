#pragma once

#include "model/recipe.h"

/* A stack's or a site's word on one component. */
typedef struct {
    const char *name;
    const char *version;
    const char *prefix;
    Amendment amendment;
} Choice;

typedef struct {
    const char *name;
    const char *summary;
    const char *version;
    const char *variant;
    GPtrArray *components; /* Choices */
} Stack;

typedef struct {
    const char *name; /* a glob over distro names */
    GPtrArray *settings;
} SiteDistro;

typedef struct {
    const char *name;
    const char *summary;
    gboolean suggest_when_unreachable;
    const char *caveat;    /* said with that suggestion */
    GPtrArray *settings;   /* Pairs: defaults for options */
    GPtrArray *distros;    /* SiteDistros, whose settings come first */
    GPtrArray *components; /* Choices */
} Site;

const Stack *stack_load(const Catalog *catalog, const char *name, GError **error);
const Site *site_load(const Catalog *catalog, const char *name, GError **error);
