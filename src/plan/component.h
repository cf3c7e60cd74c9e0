#pragma once

#include "plan/root_spec.h"

typedef struct {
    const char *url;
    const char *file_name;
    const char *sha256; /* the archive's pin, or a hash of a folder's contents */
    const char *path;   /* on this host: the user's own, or set by the fetch stage */
    const char *into;   /* for a further archive: the folder that it is unpacked in; may be NULL */
    GPtrArray *more;    /* Sources: further archives, with only the fields above; may be NULL */
    gboolean is_folder;
    gboolean is_checkout;     /* from git, and not a release */
    gboolean needs_autotools; /* the main tree or a part has no configure */
    gboolean is_bootstrapped; /* its configure is made before `prepare` runs */
    /* Set by the build stage: */
    const char *tree;      /* on this host: unpacked, patched and prepared */
    GPtrArray *patch_sums; /* Pairs: each patch's file name and SHA-256 */
} Source;

/* The Source itself, then its further archives. */
GPtrArray *source_archives(const Source *source);
/* Adds those further ones to a lock's or a report's entry. */
void source_describe_more(const Source *source, Json *item);

typedef struct Component Component;

typedef struct {
    const Pair *pass; /* NULL if its source is built once */
    Phase phase;
    GPtrArray *argv;
} UnitCommand;

/* One configure, make and install: a component's main tree, or one of its parts. */
typedef struct {
    const char *name;
    const Component *component;
    const Part *part;
    const char *prefix;
    const BuildSpec *build;
    GPtrArray *flags;
    GPtrArray *passes;        /* Pairs: each build of its source, and more flags; may be NULL */
    GPtrArray *checked_flags; /* Pairs: the flags that its build must know, and where they stand */
    GPtrArray *commands;      /* UnitCommands */
    GPtrArray *env;           /* Pairs: the build system's variables, then the recipe's */
    GPtrArray *expect;
    GPtrArray *remove;
    GPtrArray *license_files;
    GPtrArray *beside;   /* as in Fragment; NULL for a part */
    GPtrArray *after;    /* the Units that it builds on directly */
    const char *key;     /* set by the build stage, as are the next three */
    const char *exports; /* a hash of the variables that it hands to applications */
    const char *tree;    /* on this host: what was installed, as seen from / */
    const char *log;
} Unit;

/* Where a component stands among the packages, folders and modules of a node. */
typedef struct {
    const char *flavour;      /* GPU[-NETWORK][-COMPILER][-VARIANT], then `variants` */
    const char *base_flavour; /* without `variants` */
    const char *cpu_flavour;  /* the base flavour of the cpu-only components beside it */
    const char *version;      /* with the MPI's, if it is built over one */
    const char *prefix;
    const char *config_folder;
    const char *package;
    const char *package_alias; /* the same without the MPI; NULL if there is no such name */
    const char *module;
} Names;

/* The unit of a build. Its names and its cache keys follow from these fields alone. */
struct Component {
    const char *name;
    const Target *target;
    const Recipe *recipe;
    const RecipeVersion *version;
    const StackEntry *entry;
    Source source;
    const Compiler *compiler;
    const GPtrArray *sdks; /* none for a cpu-only recipe */
    GPtrArray *sdk_needs;  /* Pairs: its needs that those meet, and where they are written */
    const char *network;   /* NULL for a cpu-only recipe */
    const Component *mpi;  /* that it is built over, directly or not; may be NULL */
    gboolean runs_on_mpi;  /* through `uses`, and not only for its build */
    GPtrArray *variants;   /* COMPONENT.TAG for itself and for what it is built on; sorted */
    const RootSpec *root;
    GPtrArray *uses;       /* Components that the nodes need too */
    GPtrArray *build_uses; /* Components for the build only */
    GPtrArray *aliases;    /* Pairs: a name in those, and the component that provides it */
    gboolean is_shipped;   /* not so one that others use only for their build */
    /* While its version waits for an SDK's: copies of it with the other versions that it may get.
     * NULL once the version is settled. */
    GPtrArray *alternatives;
    /* From here on set by plan_bind: */
    Names names;
    Fragment total;
    guint recipe_flags;      /* how many of total.flags come before the stack's and the site's */
    GPtrArray *gpu_expect;   /* those of total.expect that hold only with a GPU */
    GPtrArray *variables;    /* Pairs: those that its module sets in this build */
    Json *values;            /* for {{...}} in the recipe */
    gboolean is_application; /* it is built as a user would, with the modules' variables */
    GPtrArray *units;        /* its parts, then the main tree */
};

/* The component that it uses under that name, if only for its build; or NULL. */
const Component *component_find_used(const Component *component, const char *name);
/* Those of `uses`, then those of `build_uses`. */
GPtrArray *component_inputs(const Component *component);
/* The component itself, and those of `uses`, directly or not. */
GPtrArray *components_on_nodes(const Component *component);
/* Whether one of those does not load without the SDK's runtime. */
gboolean component_links_gpu(const Component *component);
/* The SDK of which it is an extra, or NULL. */
const Sdk *component_source_sdk(const Component *component);
/* In the sandbox, the folder whose bin/ has that SDK's compiler; NULL unless it needs that. */
const char *component_toolkit(const Component *component, const Sdk *sdk);
/* The Components and their alternatives. */
GPtrArray *components_with_alternatives(Arena *arena, const GPtrArray *components);
/* Every Unit that it builds on, directly or not, each after its own. What another component uses
 * only for its build is not among them. */
GPtrArray *unit_closure(const Unit *unit);
