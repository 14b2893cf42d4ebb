/* A report as rows of text, for a terminal or a dialog. Times are in milliseconds. */
#pragma once

#include "results.h"

typedef struct
{
  GPtrArray *rows; /* of GStrv, all of one length, the headings first */
  guint n_labels;  /* the first columns; they and the last hold words, and the rest figures */
} Table;

/* With no rows. */
Table *table_new (guint n_labels);
/* A row for each device and size. */
Table *table_of_devices (const Results *results);
/* A column for each block size, or NULL if none was tried. */
Table *table_of_blocks (const Results *results);
void table_free (Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Table, table_free)

/* The rows as lines that align in a terminal. */
char **table_to_lines (const Table *table);
