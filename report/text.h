/* Text from files, and its width in a terminal. */
#pragma once

#include <glib.h>

/* The bytes as they are or, if they have a byte-order mark, as UTF-8 without one. PowerShell
 * redirects output into UTF-16. */
GBytes *text_decode (GBytes *file, GError **error);

/* These take valid UTF-8. text_fit() gives how many bytes of it fit in so many columns. */
int text_count_columns (const char *text);
gsize text_fit (const char *text, int columns);
