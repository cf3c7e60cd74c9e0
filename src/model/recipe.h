#pragma once

#include "model/build_system.h"

/* Globs under the prefix that claim files for a subpackage. */
typedef struct {
    GPtrArray *runtime;
    GPtrArray *devel;
    GPtrArray *doc;
    GPtrArray *gpu;
} Split;

/* What the recipe itself, one of its versions, a condition, a stack or a site asks of a build.
 * Fragments add up. */
typedef struct {
    const char *where;
    GPtrArray *flags;
    const YamlNode *written_flags; /* the same, each with its line; may be NULL */
    GPtrArray *unchecked_flags;    /* globs over this file's flags, which the build need not know */
    GPtrArray *drop_flags;         /* globs over the flags before it, as they were written */
    GPtrArray *part_flags;         /* Pairs: a part, and flags for it */
    GPtrArray *passes;             /* Pairs: one of several builds of the source, and its flags */
    GPtrArray *omit_parts;
    GPtrArray *beside; /* Pairs: a part not to wait for, and its programs that configure seeks */
    GPtrArray *uses;
    GPtrArray *build_uses; /* for the build only */
    GPtrArray *may_use;    /* as `uses`, where the stack has them for this build */
    GPtrArray *needs;
    GPtrArray *build_needs; /* for the build only */
    GPtrArray *env;         /* Pairs: variables of the build */
    GPtrArray *expect;
    GPtrArray *expect_in; /* Pairs: a file under the prefix, and texts that it must hold */
    GPtrArray *remove;
    GPtrArray *config_links; /* paths under the prefix: links to the site's files of those names */
    GPtrArray *keep_files;   /* globs over the source: what is no leftover of an earlier build */
    GPtrArray *patches;
    GPtrArray *prepare;
    Split split;
    GPtrArray *opens_gpu;      /* globs: binaries that load a GPU's libraries with dlopen */
    GPtrArray *links_gpu;      /* globs: binaries outside -gpu that need the SDK's libraries */
    GPtrArray *device_code;    /* globs: binaries with kernels for each architecture */
    GPtrArray *build_records;  /* globs: files in which a path of the build is harmless */
    GPtrArray *drop_variables; /* which the module would set */
    GPtrArray *runtime_requires;
    GPtrArray *devel_requires;
    const char *spack;         /* see spack_spec.h; in a total, all of them in order */
    GPtrArray *spack_provides; /* Spack's virtual packages */
    GPtrArray *easybuild;      /* its names there */
    const char *note;
    const char *refuse;
} Fragment;

typedef struct {
    const char *where;
    const char *system_name;
    const BuildSystem *system;
    const char *subfolder; /* of the source, in which the commands run */
    Commands commands;     /* each phase that it lists replaces the system's */
    gboolean runs_tests;
    GPtrArray *flags;
    const YamlNode *written_flags; /* the same, each with its line; may be NULL */
    gboolean optimizes;            /* its configure adds an -O to the CFLAGS that it is given */
} BuildSpec;

typedef struct {
    const char *url;
    const char *sha256;
    const char *into; /* a folder of the source; NULL for its top */
} PinnedArchive;

typedef struct Recipe Recipe;

typedef struct {
    const char *name;
    const char *url;
    const char *sha256;
    GPtrArray *more_archives; /* PinnedArchives that are unpacked over the first */
    const char *folder;       /* sources that come with the recipe, in place of a download */
    gboolean is_not_built;    /* by the recipe's authors, so far */
    const YamlNode *unused;   /* format 1 has a key for what is now automatic */
    Fragment fragment;
    /* Each of these three replaces the recipe's, if it is given: */
    BuildSpec build;
    const char *license;
    const char *redistribution;
    const Recipe *recipe; /* as it is for this version */
} RecipeVersion;

typedef struct {
    const char *name; /* the condition */
    Fragment fragment;
    GPtrArray *inner; /* as written; the recipe's own list has them too, with both conditions */
} When;

/* The recipe's Commands if they have that phase, or else the build system's. */
const Commands *build_spec_commands(const BuildSpec *build, Phase phase);

/* How to read a tree's version from the tree itself. */
typedef struct {
    const char *where;
    const char *file;   /* NULL for the name of the tree's folder or archive */
    GPtrArray *find;    /* regexes; empty if there is no rule */
    const char *format; /* with $1 to $9 for their groups; NULL joins those with dots */
} VersionFrom;

/* The names under which scanners know a source. Each may be NULL. */
typedef struct {
    const char *cpe;  /* VENDOR:PRODUCT */
    const char *purl; /* may end in a version that has {{version}} in it */
    VersionFrom version;
} Identity;

/* A tree bundled in the recipe's archive that the main tree's build compiles in. */
typedef struct {
    const char *name;
    const char *source;
    const char *license;
    GPtrArray *unless_flags; /* globs over the component's flags */
    Identity identity;
} Embedded;

/* A tree bundled in the recipe's archive that builds as a step of its own. */
typedef struct {
    const char *name;
    const char *where;
    const char *source;
    const char *license;
    GPtrArray *license_files;
    GPtrArray *after;
    BuildSpec build;
    GPtrArray *takes_flags; /* globs over the component's flags */
    GPtrArray *expect;
    GPtrArray *remove;
    Identity identity;
} Part;

typedef struct {
    const char *family;
    GPtrArray *set;     /* Pairs */
    GPtrArray *prepend; /* Pairs */
} ModuleSpec;

struct Recipe {
    const char *name;
    const char *summary;
    const char *description;
    const char *homepage;
    const char *license;
    GPtrArray *license_files;
    const char *redistribution; /* how its licence limits that; may be NULL */
    const char *url;            /* a template, for versions that are not listed */
    GPtrArray *versions;
    GPtrArray *optional_submodules; /* globs: those that a checkout may leave empty */
    GPtrArray *stands_in_for;       /* globs over the sonames of libraries whose job it does */
    GPtrArray *provides;            /* further names by which others use it */
    const char *network;            /* a stack leaves it out for another, unless it is used */
    GPtrArray *features;            /* Pairs: what --with may name, and its meaning */
    const char *accompanies;        /* the component for which this is only a tool */
    gboolean is_cpu_only;           /* it needs no GPU and no network */
    gboolean is_not_built;          /* in no version, listed or not */
    BuildSpec build;
    Fragment fragment;
    GPtrArray *when;
    GPtrArray *parts;
    GPtrArray *embedded;
    Identity identity;
    GPtrArray *dependent_env; /* Pairs: variables for the builds of what is built on it */
    ModuleSpec module;
};

/* How to tell what an earlier build has left in a source. */
typedef struct {
    GPtrArray *names;         /* globs over names without folders */
    GPtrArray *configured;    /* names that mark a folder in which a build was configured */
    GPtrArray *projects;      /* names that mark a folder of sources */
    GPtrArray *startup_files; /* globs: the sources of what a compiler links into any program */
    GPtrArray *sources;       /* the endings of what is compiled */
} LeftoverRules;

/* What holds for every recipe. */
typedef struct {
    Split split;
    GPtrArray *license_files;
    GPtrArray *system_needs;   /* Pairs: what every build, and verify, needs */
    GPtrArray *compiler_names; /* Pairs: cc, cxx or fc, and the names that lead to it on PATH */
    GPtrArray *cpu_flags;      /* Pairs: a glob over ARCHITECTURE/CPU, and the start of its flag */
    GPtrArray *module_paths;   /* Pairs: variable, and globs under the prefix */
    GPtrArray *fortran_modules;
    GPtrArray *system_folders; /* no package owns these */
    GPtrArray *networks;       /* the first is the default */
    GPtrArray *architectures;  /* that conditions may name */
    GPtrArray *library_facts;  /* a distro's `libraries` that conditions may name */
    GPtrArray *consumer_files; /* globs over names: files that tell other builds where things are */
    LeftoverRules leftovers;
    GPtrArray *run_time_files; /* globs: text files that programs act on */
    GPtrArray *build_records;  /* globs: those of them that only record the build */
    GPtrArray *data_folders;   /* globs over names: users run no script below these */
    GPtrArray *versions_from;  /* VersionFroms, for a bundled tree whose recipe has none */
} RecipeDefaults;

extern const Schema fragment_schema;
extern const Schema pinned_archive_schema;

/* The path of one of its patches. */
char *fragment_find_patch(const Catalog *catalog, const Fragment *fragment, const char *patch,
                          GError **error);

#define PROVIDES_MPI "mpi"
/* If `provides` is empty, the module's family counts. */
gboolean recipe_provides(const Recipe *recipe, const char *name);
/* The names of all recipes. If `used` has any other name, also those that the recipes provide. */
GPtrArray *recipe_usable_names(const Catalog *catalog, const GPtrArray *used);
/* Whether it stands for the SDK's extra of its name. */
gboolean recipe_is_from_sdk(const Recipe *recipe);

/* A catalog reads each recipe once. */
const Recipe *recipe_load(const Catalog *catalog, const char *name, GError **error);
const RecipeDefaults *recipe_defaults_load(const Catalog *catalog, GError **error);
