/* Rows of text, for a terminal or a dialog. */
#pragma once

#include <glib.h>

typedef struct
{
  GPtrArray *rows;   /* of GStrv, all of one length, the headings first */
  guint n_labels;    /* the first columns; they and the last hold words, and the rest figures */
  GStrvBuilder *row; /* the one that is being filled */
} Table;

/* With no rows. */
Table *table_new (guint n_labels);
void table_free (Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Table, table_free)

/* Adds a cell to the row, and frees it. */
void table_take (Table *table, char *cell);
void table_end_row (Table *table);

/* The rows as lines that align in a terminal. */
char **table_to_lines (const Table *table);
