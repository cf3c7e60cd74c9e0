#include "resolve/loss.h"

#include "base/error.h"
#include "base/events.h"

#include <string.h>

gboolean loss_is_repairable(const Target *target)
{
    const FetchOptions *fetch = &target->fetch;
    return !target->is_locked && !fetch->is_offline && !fetch->refreshes && !fetch->stale;
}

const char *loss_remedy(const Target *target)
{
    if (target->is_locked)
        return "A lock allows no other version. Use a bundle or a mirror that still has this "
               "version, or build without --lock.";
    if (target->fetch.is_offline)
        return "To take the repository's present packages, run once without --offline.";
    return loss_is_repairable(target)
               ? "To take the repository's present packages, add --refresh."
               : "Today's metadata lists it, so the repository may be in the middle of an update. "
                 "Try again later.";
}

gboolean loss_take(const Target *target, GError **error)
{
    if (!error || !g_error_matches(*error, HPCPKG_ERROR, ERROR_GONE) || !loss_is_repairable(target))
        return FALSE;
    const char *message = (*error)->message;
    event_note("solving again: %.*s", (int)strcspn(message, "\n"), message);
    g_clear_error(error);
    return TRUE;
}
