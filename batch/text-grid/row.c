#include "text-grid/row.h"

/* A line of sizes may go on with the least and the largest number. */
#define MAX_SIZES 4
#define LONGEST_QUOTE 20
#define SEARCHED_BYTES 1024

/* Its bytes, or 0. Windows ends some files with a Ctrl-Z, and word processors keep numbers together
 * with no-break spaces. */
static int
measure_space (const char *at, const char *end)
{
  if (g_ascii_isspace (*at) || *at == '\x1a')
    return 1;
  return *at == '\xc2' && end - at > 1 && at[1] == '\xa0' ? 2 : 0;
}

typedef struct
{
  gsize commas, semicolons, tabs;
} Gap;

static inline Gap
skip_gap (BatchText *text)
{
  Gap gap = { 0 };

  for (int size; text->at < text->end; text->at += size)
    {
      gap.commas += *text->at == ',';
      gap.semicolons += *text->at == ';';
      gap.tabs += *text->at == '\t';
      size = *text->at == ',' || *text->at == ';' ? 1 : measure_space (text->at, text->end);
      if (size == 0)
        break;
    }
  return gap;
}

static gboolean
ends_word (BatchText text, gboolean decimal_commas)
{
  if (text.at < text.end && *text.at == ',')
    return !decimal_commas || text.end - text.at == 1 || !g_ascii_isdigit (text.at[1]);
  return text.at == text.end || *text.at == ';' || measure_space (text.at, text.end) > 0;
}

/* Where some numbers have no comma between them, commas are what much of the world uses for a
 * decimal point. */
static gboolean
has_decimal_commas (BatchText line)
{
  if (memchr (line.at, ',', line.end - line.at) == NULL)
    return FALSE;

  for (skip_gap (&line); line.at < line.end;)
    {
      while (!ends_word (line, FALSE))
        line.at++;
      if (skip_gap (&line).commas == 0 && line.at < line.end)
        return TRUE;
    }
  return FALSE;
}

/* Returns whether there were any, and notes any but 0. */
static inline gboolean
skip_digits (BatchText *text, int *nonzero)
{
  const char *start = text->at;

  for (; text->at < text->end && g_ascii_isdigit (*text->at); text->at++)
    *nonzero |= *text->at != '0';
  return text->at > start;
}

/* Returns whether the number is above 0, or -1 if the word is none. Only the sign matters, so of a
 * point and a comma either may be the one that groups the thousands. */
static inline int
read_cell (BatchText *text, gboolean decimal_commas)
{
  gboolean quoted = batch_text_skip (text, '"');
  gboolean negative = !batch_text_skip (text, '+') && batch_text_skip (text, '-');
  gboolean point = FALSE, comma = !decimal_commas && !quoted;
  int nonzero = 0, unused = 0;
  gboolean valid = skip_digits (text, &nonzero);

  while ((!point && (point = batch_text_skip (text, '.')))
         || (!comma && !ends_word (*text, TRUE) && (comma = batch_text_skip (text, ','))))
    valid |= skip_digits (text, &nonzero);
  if (batch_text_skip (text, 'e') || batch_text_skip (text, 'E'))
    {
      if (!batch_text_skip (text, '+'))
        batch_text_skip (text, '-');
      valid &= skip_digits (text, &unused);
    }
  return valid && (!quoted || batch_text_skip (text, '"')) && ends_word (*text, decimal_commas)
             ? nonzero && !negative
             : -1;
}

gboolean
batch_row_refuse (const BatchRow *row, gsize cell, GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  /* TRANSLATORS: a place in a table of numbers, and then what is wrong there. */
  return batch_fail (error, BATCH_ERROR_FAILED, _ ("line %zu, column %zu: %s"), row->line,
                     row->indent + cell + 1, cause);
}

static gboolean
refuse_word (const BatchRow *row, BatchText word, gboolean decimal_commas, GError **error)
{
  const char *start = word.at;

  while (word.at - start < LONGEST_QUOTE && !ends_word (word, decimal_commas))
    word.at++;

  g_autofree char *quote = g_utf8_make_valid (start, word.at - start);
  return batch_row_refuse (row, row->cells, error, _ ("'%s' is not a number"), quote);
}

gboolean
batch_row_refuse_empty (const BatchRow *row, gsize cell, GError **error)
{
  return batch_row_refuse (row, cell, error, _ ("the cell is empty; write 0 for background"));
}

/* Most text grids are 0s and 1s with the same one byte between them. After a cell, this takes as
 * many of those as it can, four at a time, and returns their number. */
static inline gsize
read_bits (BatchText *text, guint8 *cells)
{
  const guint64 each_pair = 0x0001000100010001;
  const char *at = text->at;
  gsize count = 0;

  for (guint64 pairs; text->end - at > 8 && at[8] == *text->at; at += 8, count += 4)
    {
      memcpy (&pairs, at, sizeof pairs);
      pairs = GUINT64_FROM_LE (pairs) ^ (each_pair * ('0' << 8 | (*text->at & 0x7f)));
      if ((pairs & ~(each_pair << 8)) != 0)
        break;

      guint32 four = GUINT32_TO_LE ((guint32) ((pairs >> 8 | pairs >> 16) & 0x0101)
                                    | (guint32) ((pairs >> 24 | pairs >> 32) & 0x01010000));

      memcpy (cells + count, &four, sizeof four);
    }
  text->at = at;
  return count;
}

gboolean
batch_row_read (BatchRow *row, guint8 *cells, GError **error)
{
  BatchText text = row->text;
  gboolean decimal_commas = has_decimal_commas (text);
  Gap gap = skip_gap (&text);

  row->indent = gap.commas + gap.semicolons;
  row->spare_tabs = gap.tabs > 0;
  while (text.at < text.end)
    {
      BatchText word = text;
      int inside = read_cell (&text, decimal_commas);

      if (inside < 0)
        return refuse_word (row, word, decimal_commas, error);
      cells[row->cells++] = (guint8) inside;
      row->cells += read_bits (&text, cells + row->cells);
      gap = skip_gap (&text);
      row->spare_tabs |= gap.tabs > 1;
      if (gap.commas + gap.semicolons > 1 && text.at < text.end)
        return batch_row_refuse_empty (row, row->cells, error);
    }
  return TRUE;
}

/* A piece at a time, so that the search for an end that the file does not use stays short. */
static gsize
measure_line (BatchText text)
{
  gsize length = 0;

  for (gsize left = text.end - text.at; left > 0; left -= MIN (left, SEARCHED_BYTES))
    {
      const char *piece = text.at + length;
      gsize size = MIN (left, SEARCHED_BYTES);
      const char *feed = memchr (piece, '\n', size);
      const char *back = memchr (piece, '\r', feed != NULL ? (gsize) (feed - piece) : size);

      if (back != NULL || feed != NULL)
        return (back != NULL ? back : feed) - text.at;
      length += size;
    }
  return length;
}

BatchText
batch_text_take_line (BatchText *text)
{
  BatchText line = { text->at, text->at + measure_line (*text) };
  const char *comment = memchr (line.at, '#', line.end - line.at);

  text->at = line.end;
  batch_text_skip (text, '\r');
  batch_text_skip (text, '\n');
  if (line.end - line.at > 4 && memcmp (line.at, "sep=", 4) == 0)
    comment = line.at;
  /* A spreadsheet's errors, such as #N/A, are no comments. */
  else if (comment != NULL && line.end - comment > 1 && g_ascii_isupper (comment[1]))
    comment = NULL;
  return (BatchText){ line.at, comment != NULL ? comment : line.end };
}

gboolean
batch_text_is_blank (BatchText line)
{
  skip_gap (&line);
  return line.at == line.end;
}

gboolean
batch_text_starts_with_number (BatchText line)
{
  skip_gap (&line);
  return read_cell (&line, FALSE) >= 0;
}

gboolean
batch_row_read_sizes (const BatchRow *row, guint64 sizes[2])
{
  BatchText text = row->text;

  for (gsize i = 0; i < MIN (row->cells, 2); i++)
    {
      skip_gap (&text);
      batch_text_skip (&text, '"');

      g_autofree char *number = g_strndup (text.at, MIN (text.end - text.at, LONGEST_QUOTE));
      char *end;
      double size = g_ascii_strtod (number, &end);

      if (!(size >= 1 && size <= G_MAXUINT32) || size != (double) (guint64) size)
        return FALSE;
      sizes[i] = sizes[1] = (guint64) size;
      text.at += end - number;
      batch_text_skip (&text, '"');
    }
  return row->cells <= MAX_SIZES;
}
