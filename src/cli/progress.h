#pragma once

#include "base/json.h"

/* Shows the stages' events on standard error: a live line for each running step on a terminal,
 * plain lines elsewhere. It also keeps what each step took. */
typedef struct Progress Progress;

typedef enum { PROGRESS_QUIET, PROGRESS_NORMAL, PROGRESS_VERBOSE } ProgressLevel;

Progress *progress_start(ProgressLevel level);
void progress_stop(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_stop)

void progress_heading(Progress *progress, const char *text);
/* The steps that ended since the last call, for report.json. */
Json *progress_take_steps(Progress *progress);
