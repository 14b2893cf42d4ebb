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

/* 1,234 and 1.234 are doubtful: only the file's other numbers tell whether they are thousands. */
typedef struct
{
  char grouping;                         /* the mark that is known to group thousands, or 0 */
  gboolean decimal_point, decimal_comma; /* whether a number leaves no doubt of it */
  gboolean doubtful_point, doubtful_comma;
  char doubtful;        /* the mark of the last number, if that is doubtful */
  BatchRow first_doubt; /* of those that need an answer; its text is the number */
} BatchMarks;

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

/* Wants the line and the text set. */
gboolean batch_row_read (BatchRow *row, BatchMarks *marks, float *cells, GError **error);

/* These fail with the line and the column of a cell, which is counted from 0. */
gboolean batch_row_refuse (const BatchRow *row, gsize cell, GError **error, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
gboolean batch_row_refuse_empty (const BatchRow *row, gsize cell, GError **error);
