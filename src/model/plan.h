#pragma once

#include "model/distro.h"
#include "model/gpu.h"
#include "model/lock.h"
#include "model/portable.h"
#include "model/stack.h"

/* One build, as the user asked for it. Lists hold Pairs; a value given without NAME= has the
 * name "". */
typedef struct {
    const Distro *distro;
    const Site *site;
    const char *gpu;
    const char *stack;
    const char *root;
    const char *variant;
    const char *prefix;
    const char *source_dir;
    const char *gpu_sdk_from;
    GPtrArray *versions;
    GPtrArray *sources;
    GPtrArray *gpu_sdks;
    GPtrArray *gpu_runtimes;
    GPtrArray *mirrors;
    GPtrArray *releases;
    gint64 timestamp; /* of everything that is built and packed */
} Selection;

typedef struct {
    const char *url;
    const char *file_name;
    const char *sha256; /* the archive's pin, or a hash of a folder's contents */
    const char *path;   /* on this host: the user's own, or set by the fetch stage */
    gboolean is_folder;
} Source;

typedef struct {
    const char *name;
    const Gpu *gpu;
    const char *view;        /* in the sandbox */
    const Distro *distro;    /* whose packages it is made of; NULL for the user's folder */
    const SdkPackages *spec; /* likewise */
    const char *folder;      /* on this host: the user's own, or set by the root stage */
    const char *version;
    const char *runtime; /* on the nodes; NULL where the loader finds it by itself */
    GPtrArray *packages; /* LockedPackages */
    const char *key;     /* set by the root stage */
    GPtrArray *abi;      /* AbiLibraries, set by the root stage for packages */
} Sdk;

typedef struct Component Component;

/* One configure, make and install: a component's main tree, or one of its parts. */
typedef struct {
    const char *name;
    const Component *component;
    const Part *part;
    const char *prefix;
    const char *system;
    GPtrArray *flags;
    GPtrArray *expect;
    GPtrArray *remove;
    GPtrArray *license_files;
    GPtrArray *after; /* every Unit that it builds on, directly or not */
    const char *key;  /* set by the build stage, as are the next two */
    const char *tree; /* on this host: what was installed, as seen from / */
    const char *log;
} Unit;

struct Component {
    const char *name;
    const Recipe *recipe;
    const RecipeVersion *version;
    const Choice *choice;
    const char *release;
    Source source;
    GPtrArray *uses; /* Components */
    /* From here on set by plan_bind: */
    Amendment total;
    GPtrArray *gpu_expect; /* those of total.expect that hold only with a GPU */
    const char *prefix;
    const char *config_folder;
    const char *package;
    const char *module;
    Json *values;     /* for {{...}} in the recipe */
    GPtrArray *units; /* its parts, then the main tree */
};

typedef enum { ROOT_NATIVE, ROOT_PORTABLE } RootKind;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Selection selection;
    const Distro *distro;
    const Stack *stack;
    const RecipeDefaults *defaults;
    const char *prefix;
    const char *stack_release;
    GPtrArray *components; /* each after those that it uses */
    GPtrArray *gpus;       /* every known kind */
    GPtrArray *sdks;       /* those asked for */
    RootKind root_kind;
    GPtrArray *needs;           /* Pairs: an abstract name, and where it is asked for */
    GPtrArray *wanted;          /* a native root's package names */
    const Toolchain *toolchain; /* a portable root's */
    GPtrArray *mirrors;         /* Pairs: the start of a URL, and what replaces it */
    /* Set by the resolve stage: */
    GPtrArray *root_packages; /* LockedPackages */
    const char *compiler_version;
    const char *libc_version;
    /* Set by plan_bind: */
    const char *flavour;
    const char *name; /* STACK-FLAVOUR-VERSION */
} Plan;

/* Checks all that can be checked without the network, and works out what the root needs. */
Plan *plan_new(const Catalog *catalog, const Selection *selection, GError **error);
/* Once the SDKs' and the compiler's versions are known: the flavour, every name, path and flag. */
gboolean plan_bind(Plan *plan, GError **error);

const char *plan_root_name(const Plan *plan);
/* The contents of lock.yaml. */
Json *plan_describe_lock(const Plan *plan);
