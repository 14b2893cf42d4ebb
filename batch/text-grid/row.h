/* One line of a text grid, in all the ways that editors and spreadsheets write numbers. */
#pragma once

#include "io/message.h"

typedef struct
{
  const char *at, *end;
} BatchText;

typedef struct
{
  gsize line;
  gsize cells;
  gsize indent;        /* the empty cells before the first */
  gboolean spare_tabs; /* whether one comes before the first cell, or two between cells */
  BatchText text;
} BatchRow;

static inline gboolean
batch_text_skip (BatchText *text, char wanted)
{
  gboolean found = text->at < text->end && *text->at == wanted;

  text->at += found;
  return found;
}

/* Without its comment, or the hint about separators that Excel understands. */
BatchText batch_text_take_line (BatchText *text);
/* Both pass over separators. */
gboolean batch_text_is_blank (BatchText line);
gboolean batch_text_starts_with_number (BatchText line);

/* Wants the line and the text set. Writes 1 for each number above 0, and else 0. */
gboolean batch_row_read (BatchRow *row, guint8 *cells, GError **error);
/* The first two numbers of a row that could give the sizes; a single one is a square's side. */
gboolean batch_row_read_sizes (const BatchRow *row, guint64 sizes[2]);

/* These fail with the line and the column of a cell, which is counted from 0. */
gboolean batch_row_refuse (const BatchRow *row, gsize cell, GError **error, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
gboolean batch_row_refuse_empty (const BatchRow *row, gsize cell, GError **error);
