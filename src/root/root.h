#pragma once

#include "fetch/fetch.h"
#include "plan/root_spec.h"
#include "root/sandbox.h"

typedef struct ExternalRoot ExternalRoot;

typedef struct {
    const RootSpec *spec;
    const char *key;
    gboolean is_cached; /* and the SDKs too; set by roots_foresee */
    const char *tree;
    const char *log;
    const GPtrArray *abi; /* AbiLibraries */
    /* For an external root, which is never changed: */
    const GPtrArray *hidden; /* paths that a build must not see */
    const char *etc;         /* a folder of files that stand in for those in /etc */
    const ExternalRoot *external;
} Root;

/* Fails when this host lacks a program that the target's roots are made with. */
gboolean root_check_host(const Target *target, GError **error);

/* `specs` are RootSpecs. */

/* For an external root: checks it, and sets its packages and its compiler's and libc's versions. */
gboolean roots_inspect(const GPtrArray *specs, const char *cache, GError **error);

/* Adds Downloads for the packages of the roots and the SDKs, unless those are cached. */
void roots_add_downloads(const Target *target, const GPtrArray *specs, const char *cache,
                         GPtrArray *downloads);

/* The solutions of the roots and SDKs that the cache lacks, for FetchOptions' `stale`. */
const GPtrArray *roots_unmade_solutions(const Target *target, const GPtrArray *specs,
                                        const char *cache);

/* Makes, or finds in the cache, a Root for each spec, and the SDKs' views. */
const GPtrArray *roots_provide(const Target *target, const GPtrArray *specs, const char *cache,
                               GError **error);

/* Comparing roots with their manifests would be most of a build in which nothing has changed. So a
 * build trusts them, and confirms them before it makes anything. That fails with ERROR_DAMAGED. */
void roots_trust(const GPtrArray *specs, const char *cache);
gboolean roots_confirm(const GPtrArray *specs, const char *cache, GError **error);

/* For a dry run: Roots of which only `key` and `is_cached` are known, and the SDKs' keys. Nothing
 * is fetched or installed. */
const GPtrArray *roots_foresee(const Target *target, const GPtrArray *specs, const char *cache,
                               GError **error);

/* The one that was made for that spec. */
const Root *roots_find(const GPtrArray *roots, const RootSpec *spec);

/* A SANDBOX_BUILD in that root. */
Sandbox *root_sandbox(const Root *root);

/* Whether an external root, or an installed SDK, is no longer what its key stands for. */
gboolean root_has_changed(const Root *root);
gboolean sdk_has_changed(const Target *target, const Sdk *sdk);
