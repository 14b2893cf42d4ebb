/* The width of text in a terminal, and numbers as text. */
#pragma once

#include <glib.h>

/* These take valid UTF-8. text_fit() gives how many bytes of it fit in so many columns. */
int text_count_columns (const char *text);
gsize text_fit (const char *text, int columns);

/* With about three digits that matter. */
char *format_number (double number);
/* The same after a tilde, for an estimate; a dash for a number that is not known. */
char *format_figure (double number, gboolean is_estimate);
