#pragma once

/* The pieces of plan_new and plan_bind, for model/ alone. */

#include "model/plan.h"

gboolean plan_choose_components(Plan *plan, GError **error);
gboolean plan_choose_sources(Plan *plan, GError **error);
gboolean plan_choose_sdks(Plan *plan, GError **error);
gboolean plan_choose_mirrors(Plan *plan, GError **error);

/* The Amendments that hold for a component, in the order in which they add up. With `with_gpus`
 * false, as if no GPU had been asked for. */
GPtrArray *plan_amendments(const Plan *plan, const Component *component, gboolean with_gpus,
                           GError **error);

/* Every name in an option's Pairs must be among `known`. */
gboolean plan_check_names(const char *option, const GPtrArray *pairs, const GPtrArray *known,
                          GError **error);
