#pragma once

#include "base/schema.h"
#include "model/catalog.h"

/* In the order in which they run. */
typedef enum { PHASE_CONFIGURE, PHASE_BUILD, PHASE_INSTALL, PHASE_TEST, PHASE_COUNT } Phase;

/* For each Phase, a list of argument lists. */
typedef struct {
    const char *where;
    GPtrArray *of[PHASE_COUNT];
} Commands;

extern const Schema commands_schema;

/* An argument that stands for all of the recipe's flags. */
#define FLAGS_ARGUMENT "{{flags}}"
/* It is filled in only when a command starts, so that -j is in no cache key. */
#define JOBS_VALUE "{{jobs}}"

/* A file in deps/build-systems. */
typedef struct {
    const char *name;
    const char *where;
    GPtrArray *needs;
    GPtrArray *build_needs;
    GPtrArray *runtime_requires;
    GPtrArray *env;          /* Pairs */
    GPtrArray *search_paths; /* Pairs: a variable, and folders under the prefix */
    const char *gpu_arch_flag;
    gboolean bootstraps;   /* a missing configure is made with autoconf */
    gboolean is_tunable;   /* by the shortcuts for automake and libtool */
    GPtrArray *remember;   /* globs over the results of configure that depend on the root alone */
    gboolean takes_cflags; /* as flags: CFLAGS=... */
    gboolean takes_module_variables; /* those that the modules of what it uses set */
    gboolean is_prebuilt;            /* nothing is linked, so run paths are set afterwards */
    const char *unknown_flags;       /* a shell script that prints those of its arguments */
    GPtrArray *checks_flags_like;    /* other systems, whose scripts run too */
    GPtrArray *flag_checks;          /* all of those scripts */
    GPtrArray *clean; /* commands that remove an earlier build from a source folder */
    Commands commands;
} BuildSystem;

/* A catalog reads each once. */
const BuildSystem *build_system_load(const Catalog *catalog, const char *name, GError **error);

/* The system's flag for one GPU's architectures. It must have a `gpu_arch_flag`. */
char *build_system_gpu_flag(const BuildSystem *system, const char *variable,
                            const char *architectures, GError **error);

/* Appends the command's arguments to `argv`, with `flags` in place of FLAGS_ARGUMENT. */
gboolean command_render(const GPtrArray *command, Json *values, const GPtrArray *flags,
                        const char *where, GPtrArray *argv, GError **error);
/* Fails if a command or a variable names an unknown value. */
gboolean commands_check(const Commands *commands, Json *values, GError **error);
gboolean variables_check(const GPtrArray *variables, Json *values, GError **error);
