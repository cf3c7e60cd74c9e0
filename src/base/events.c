#include "base/events.h"

static GMutex mutex;
static EventListener current_listener;
static gpointer listener_data;

void events_listen(EventListener listener, gpointer data)
{
    g_mutex_lock(&mutex);
    current_listener = listener;
    listener_data = data;
    g_mutex_unlock(&mutex);
}

void event_emit(EventKind kind, const char *step, const char *text)
{
    g_mutex_lock(&mutex);
    if (current_listener)
        current_listener(&(Event){kind, step, text}, listener_data);
    g_mutex_unlock(&mutex);
}

void event_note(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    event_emit(EVENT_NOTE, NULL, text);
}

gboolean event_finish(const char *step, gboolean succeeded)
{
    event_emit(succeeded ? EVENT_DONE : EVENT_FAILED, step, NULL);
    return succeeded;
}
