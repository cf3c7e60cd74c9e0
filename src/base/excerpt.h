#pragma once

#include <glib.h>

/* Picks the telling lines out of a program's messages, in bounded memory: the first errors, which
 * a parallel make buries, and the last lines. */
typedef struct Excerpt Excerpt;

Excerpt *excerpt_new(void);
void excerpt_free(Excerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Excerpt, excerpt_free)

void excerpt_feed(Excerpt *excerpt, const char *data, size_t size);
/* Each line follows a newline and a bar, ready to be appended to a message. */
char *excerpt_text(Excerpt *excerpt);
