#pragma once

#include "cli/selection.h"

/* When `error` is that something could not be reached, and a site would do without it, adds the
 * user's command with that site. */
void way_out_advise(const Invocation *invocation, const Cell *cell, GError **error);
