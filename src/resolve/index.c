#include "base/cache.h"
#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"
#include "model/lock.h"
#include "resolve/keys.h"
#include "resolve/metadata.h"

#define Repo SolvRepo
#include <solv/policy.h>
#include <solv/poolarch.h>
#include <solv/selection.h>
#include <solv/solver.h>
#undef Repo

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Queue, queue_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

struct Index {
    Arena *arena;
    const Distro *distro;
    Pool *pool;
    const Fetcher *fetcher;
    const GPtrArray *repos;
    gboolean knows_all_files;
};

Download repo_download(Arena *arena, const Repo *repo, const char *path, const char *sha256)
{
    /* Object stores behind rpm mirrors read the plus in gcc-c++ as a space. An apt repository, one
     * with a suite, may be fetched by apt, which escapes for itself. */
    g_autofree char *escaped = repo->suite ? g_strdup(path) : g_uri_escape_string(path, "/", FALSE);
    return (Download){
        .url = arena_take(arena, path_join(repo->url, escaped)),
        .sha256 = sha256,
        .unreachable = ERROR_MIRROR_UNREACHABLE,
        .advice = arena_printf(arena, "Another mirror is named with --mirror %s=URL.", repo->name)};
}

void index_free(Index *index)
{
    pool_free(index->pool);
    g_free(index);
}

static gboolean load_repo(Index *index, const Catalog *catalog, const Fetcher *fetcher,
                          const Repo *repo, GError **error)
{
    g_autoptr(GPtrArray) keys = repo_keys(catalog, fetcher, repo, KEYS_FRESH, error);
    g_autofree char *work = cache_path(fetcher->cache, "work", NULL);
    g_autoptr(Scratch) scratch = keys ? scratch_new(work, error) : NULL;
    if (!scratch)
        return FALSE;
    MetadataRequest request = {fetcher, index->distro, repo, keys, scratch};
    SolvRepo *into = repo_create(index->pool, repo->name);
    return distro_is_deb(index->distro) ? metadata_read_apt(&request, into, error)
                                        : metadata_read_rpm(&request, into, error);
}

Index *index_load(const Catalog *catalog, const Fetcher *fetcher, const Distro *distro,
                  const GPtrArray *repos, GError **error)
{
    g_autoptr(Index) index = g_new0(Index, 1);
    *index = (Index){catalog->arena, distro, pool_create(), fetcher, repos, distro_is_deb(distro)};
    if (pool_setdisttype(index->pool, distro_is_deb(distro) ? DISTTYPE_DEB : DISTTYPE_RPM) < 0)
        return fail_null(error, ERROR_INPUT,
                         "this host's libsolv cannot solve %s packages, which %s has\nBuild on "
                         "another host; for a GPU SDK, --gpu-sdk DIR also does.",
                         distro->format, distro->name);
    pool_setarchpolicy(index->pool, distro_architecture(distro));
    FOR_EACH (const Repo, repo, repos)
        if (!load_repo(index, catalog, fetcher, repo, error))
            return NULL;
    pool_addfileprovides(index->pool);
    pool_createwhatprovides(index->pool);
    return g_steal_pointer(&index);
}

static gboolean select_name(const Index *index, const char *name, Queue *selection, GError **error)
{
    return selection_make(index->pool, selection, name, SELECTION_NAME | SELECTION_PROVIDES) ||
           fail(error, ERROR_STEP,
                "%s's repositories have no package '%s'\nCheck the name in the distro's file.",
                index->distro->name, name);
}

static GPtrArray *lock_packages(const Index *index, const Queue *ids, GError **error)
{
    Arena *arena = index->arena;
    Pool *pool = index->pool;
    GPtrArray *packages = arena_list(arena);
    for (int i = 0; i < ids->count; i++) {
        Solvable *solvable = pool_id2solvable(pool, ids->elements[i]);
        LockedPackage *package = arena_new0(arena, LockedPackage);
        Id type = 0;
        package->name = arena_copy(arena, pool_id2str(pool, solvable->name));
        package->version = arena_copy(arena, pool_id2str(pool, solvable->evr));
        package->build = arena_copy(arena, pool_id2str(pool, solvable->arch));
        package->repo = arena_copy(arena, solvable->repo->name);
        package->path = arena_copy(arena, solvable_lookup_location(solvable, NULL));
        package->sha256 =
            arena_copy(arena, solvable_lookup_checksum(solvable, SOLVABLE_CHECKSUM, &type));
        if (type != REPOKEY_TYPE_SHA256 || !package->path)
            return fail_null(error, ERROR_STEP,
                             "the repository %s gives no path and SHA-256 for %s\nHave its "
                             "metadata made with SHA-256 checksums.",
                             package->repo, package->name);
        g_ptr_array_add(packages, package);
    }
    list_sort_by_name(packages);
    return packages;
}

static void explain(const Index *index, Solver *solver, GError **error)
{
    error_set(error, ERROR_STEP, "the packages wanted from %s cannot be installed together",
              index->distro->name);
    g_auto(Queue) rules;
    queue_init(&rules);
    solver_findallproblemrules(solver, 1, &rules);
    for (int i = 0; i < rules.count; i++) {
        Id source;
        Id target;
        Id dependency;
        SolverRuleinfo kind =
            solver_ruleinfo(solver, rules.elements[i], &source, &target, &dependency);
        if (kind != SOLVER_RULE_JOB)
            error_advise(error, "| %s",
                         solver_problemruleinfo2str(solver, kind, source, target, dependency));
    }
    error_advise(error,
                 "A mirror in the middle of an update does this: try again, or use another.");
}

static gboolean misses_a_file(const Index *index, Solver *solver)
{
    g_auto(Queue) rules;
    queue_init(&rules);
    solver_findallproblemrules(solver, 1, &rules);
    for (int i = 0; i < rules.count; i++) {
        Id dependency = 0;
        if (solver_ruleinfo(solver, rules.elements[i], NULL, NULL, &dependency) ==
                SOLVER_RULE_PKG_NOTHING_PROVIDES_DEP &&
            text_matches(pool_dep2str(index->pool, dependency), "(^|[ (])/"))
            return TRUE;
    }
    return FALSE;
}

/* The full lists are many times larger than the rest, which has the files that are commonly
 * required. */
static gboolean learn_all_files(Index *index, GError **error)
{
    Pool *pool = index->pool;
    for (Id id = 1; id < pool->nrepos; id++) {
        SolvRepo *into = pool_id2repo(pool, id);
        MetadataRequest request = {.fetcher = index->fetcher,
                                   .distro = index->distro,
                                   .repo = list_find(index->repos, into->name)};
        if (!metadata_read_rpm_files(&request, into, error))
            return FALSE;
    }
    index->knows_all_files = TRUE;
    pool_addfileprovides(pool);
    pool_createwhatprovides(pool);
    return TRUE;
}

GPtrArray *index_solve(Index *index, const GPtrArray *names, GError **error)
{
    g_auto(Queue) jobs;
    g_auto(Queue) selection;
    g_auto(Queue) chosen;
    queue_init(&jobs);
    queue_init(&selection);
    queue_init(&chosen);
    FOR_EACH (const char, name, names) {
        if (!select_name(index, name, &selection, error))
            return NULL;
        for (int i = 0; i < selection.count; i += 2)
            queue_push2(&jobs, selection.elements[i] | SOLVER_INSTALL, selection.elements[i + 1]);
    }
    g_autoptr(Solver) solver = solver_create(index->pool);
    solver_set_flag(solver, SOLVER_FLAG_IGNORE_RECOMMENDED, 1);
    if (solver_solve(solver, &jobs) > 0) {
        if (!index->knows_all_files && misses_a_file(index, solver)) {
            g_clear_pointer(&solver, solver_free);
            return learn_all_files(index, error) ? index_solve(index, names, error) : NULL;
        }
        explain(index, solver, error);
        return NULL;
    }
    Transaction *transaction = solver_create_transaction(solver);
    transaction_installedresult(transaction, &chosen);
    transaction_free(transaction);
    return lock_packages(index, &chosen, error);
}

GPtrArray *index_pick(Index *index, const GPtrArray *names, GError **error)
{
    g_auto(Queue) selection;
    g_auto(Queue) candidates;
    g_auto(Queue) chosen;
    queue_init(&selection);
    queue_init(&candidates);
    queue_init(&chosen);
    FOR_EACH (const char, name, names) {
        if (!select_name(index, name, &selection, error))
            return NULL;
        selection_solvables(index->pool, &selection, &candidates);
        pool_best_solvables(index->pool, &candidates, 0);
        queue_pushunique(&chosen, candidates.elements[0]);
    }
    return lock_packages(index, &chosen, error);
}
