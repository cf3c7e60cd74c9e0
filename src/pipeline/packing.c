#include "pipeline/packing.h"

#include "audit/audit.h"
#include "base/list.h"
#include "pack/pack.h"
#include "pipeline/known.h"
#include "pipeline/numbering.h"

static const Staged *audit(const PackingCell *cell, GError **error)
{
    return audit_stack(cell->plan, cell->builder->roots, cell->builder->cache, error);
}

static const Staged *build_and_audit(const PackingCell *cell, const GPtrArray *steps,
                                     GError **error)
{
    return graph_run(steps, cell->builder->jobserver, error) ? audit(cell, error) : NULL;
}

static Numbering *start_numbering(const PackingCell *cell, const Staged *staged, GError **error)
{
    const GPtrArray *packages = staged ? packages_model(staged, error) : NULL;
    return packages ? numbering_start(cell->plan, packages,
                                      known_packages(cell->plan, cell->out, cell->ledger))
                    : NULL;
}

/* Only those that no earlier trial has run, so that each is reported once. */
static gboolean run_new(const GPtrArray *packing, GHashTable *keys, Jobserver *jobserver,
                        GError **error)
{
    g_autoptr(GPtrArray) new_steps = g_ptr_array_new();
    FOR_EACH (Step, step, packing)
        if (g_hash_table_add(keys, (gpointer)step->slot.key))
            g_ptr_array_add(new_steps, step);
    return graph_run(new_steps, jobserver, error);
}

const GPtrArray *packing_run(const PackingCell *cell, const GPtrArray *steps, GError **error)
{
    const Staged *staged = build_and_audit(cell, steps, error);
    Numbering *numbering = start_numbering(cell, staged, error);
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    while (numbering) {
        g_autoptr(GPtrArray) packing = g_ptr_array_new();
        const GPtrArray *packages = pack_plan(cell->builder, staged, packing, error);
        /* Every byte that may reach a node is checked: the packages', and before any is made, the
         * steps'. */
        gboolean must_pack = packages && !graph_read_through(packing);
        if (must_pack && !roots_confirm(cell->plan->roots, cell->builder->cache, error))
            return NULL;
        if (must_pack && !graph_read_through(steps)) {
            g_ptr_array_set_size(packing, 0);
            staged = build_and_audit(cell, steps, error);
            packages = staged ? pack_plan(cell->builder, staged, packing, error) : NULL;
        }
        if (!packages || !run_new(packing, keys, cell->builder->jobserver, error))
            return NULL;
        if (numbering_settle(numbering, packages))
            return packages;
    }
    return NULL;
}

const GPtrArray *packing_foresee(const PackingCell *cell, GError **error)
{
    const Staged *staged = audit(cell, error);
    Numbering *numbering = start_numbering(cell, staged, error);
    while (numbering) {
        GPtrArray *packing = arena_list(cell->plan->arena);
        const GPtrArray *packages = pack_plan(cell->builder, staged, packing, error);
        if (!packages)
            return NULL;
        if (!steps_are_cached(packing) || numbering_settle(numbering, packages))
            return packing;
    }
    return NULL;
}
