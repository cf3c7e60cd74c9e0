#pragma once

#include "build/build.h"
#include "launch/launch.h"
#include "publish/ledger.h"
#include "settings/matrix.h"
#include "verify/verify.h"

/* One cell on its way through the stages, here or through a scheduler. */
typedef struct {
    const Invocation *invocation;
    const Cell *cell;
    const char *label; /* tells it from the others of its command */
    Plan *plan;
    Fetcher fetcher;
    const char *out;
    const Ledger *ledger;           /* of --repo, once it is solved */
    const VerifyOptions *verifying; /* NULL without --verify */
    gboolean trusts_cache; /* see roots_trust; its caller starts again after ERROR_DAMAGED */
    const GPtrArray *roots;
    Json *report;
    GError *failure;
} Build;

Build *build_plan(const Invocation *invocation, const Cell *cell, GError **error);
/* What this host must have: to look, to bring the inputs, or to do it all. */
typedef enum { NEED_FOR_LOOKING, NEED_FOR_INPUTS, NEED_FOR_BUILDING } HostNeed;
gboolean build_check_host(const Build *build, HostNeed need, GError **error);
/* By -j. */
Jobserver *build_jobserver(const Build *build, GError **error);

/* Each of these keeps its failure in the Build, and does nothing for one that has failed. */

/* Resolves the packages, and binds the plan. */
gboolean build_solve(Build *build, gboolean is_dry_run);
/* Plans and solves once more, since names and flags follow from the packages. `stale` is as in
 * FetchOptions. After a failure the Build keeps its earlier plan. */
gboolean build_solve_again(Build *build, const GPtrArray *stale);
/* All that needs the network: the downloads, the roots and the SDKs. */
gboolean build_fetch_inputs(Build *build);
/* From there to the result folder. Several may run at once, in threads. */
gboolean build_carry_out(Build *build, Jobserver *jobserver);
/* With --verify, adds the verdict to the report. `launch` is NULL to run the checks here. */
void build_verify(Build *build, const Launch *launch, const char *folder);
void build_fail(Build *build, GError *error);

/* The exit status of a command that had only this build. */
int build_status(const Build *build);
