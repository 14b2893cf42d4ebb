#include "text-grid/row.h"

#include <float.h>
#include <math.h>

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
  gboolean decimal_commas;
  gboolean semicolons, tabs; /* whether the row has them between cells */
} CellStyle;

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

/* A space groups thousands only where it cannot be what parts the cells. */
static CellStyle
find_style (BatchText line)
{
  gsize length = line.end - line.at;
  const char *semicolon = memchr (line.at, ';', length);
  BatchText after = { semicolon != NULL ? semicolon : line.end, line.end };

  skip_gap (&after);
  return (CellStyle){
    .decimal_commas = has_decimal_commas (line),
    .semicolons = after.at < after.end,
    .tabs = memchr (line.at, '\t', length) != NULL,
  };
}

static inline gboolean
skip_string (BatchText *text, const char *wanted)
{
  gsize length = strlen (wanted);
  gboolean found =
      (gsize) (text->end - text->at) >= length && memcmp (text->at, wanted, length) == 0;

  text->at += found ? length : 0;
  return found;
}

/* Appends them to the number, and returns how many there were. */
static inline gsize
read_digits (BatchText *text, double *number)
{
  const char *start = text->at;

  for (; text->at < text->end && g_ascii_isdigit (*text->at); text->at++)
    *number = 10 * *number + (*text->at - '0');
  return text->at - start;
}

/* Skips a point, a comma or what else groups thousands, which is returned as a space. Else 0. */
static inline char
skip_mark (BatchText *text, CellStyle style, gboolean may_group)
{
  BatchText after = *text;
  double unused = 0;

  if (batch_text_skip (text, '.'))
    return '.';
  if (style.decimal_commas && !ends_word (*text, TRUE) && batch_text_skip (text, ','))
    return ',';
  if (!may_group
      || !(batch_text_skip (&after, '\'') || skip_string (&after, "\u2019")
           || skip_string (&after, "\u202f") || (style.semicolons && batch_text_skip (&after, ' '))
           || ((style.semicolons || style.tabs) && skip_string (&after, "\u00a0")))
      || read_digits (&(BatchText){ after.at, after.end }, &unused) != 3)
    return 0;
  *text = after;
  return ' ';
}

/* Reads digits and marks as one whole number, and returns how many digits are decimals, or -1. */
static inline int
read_mantissa (BatchText *text, CellStyle style, BatchMarks *marks, double *number)
{
  const char *start = text->at;
  gsize first = read_digits (text, number);
  gboolean may_group = first >= 1 && first <= 3 && *start != '0';
  char mark = skip_mark (text, style, may_group), next;

  if (mark == 0)
    return first > 0 ? 0 : -1;

  gsize digits = read_digits (text, number);
  guint groups = 1;

  for (; (next = skip_mark (text, style, mark == ' ')) == mark && digits == 3; groups++)
    digits = read_digits (text, number);
  may_group &= digits == 3;

  if (next != 0 || groups > 1 || mark == ' ')
    {
      if (!may_group || next == mark)
        return -1;
      marks->decimal_point |= next == '.' || mark == ',';
      marks->decimal_comma |= next == ',' || mark == '.';
      return next != 0 ? (int) read_digits (text, number) : 0;
    }
  if (may_group && (text->at == text->end || g_ascii_tolower (*text->at) != 'e'))
    {
      marks->doubtful = mark;
      return mark == marks->grouping ? 0 : 3;
    }
  marks->decimal_point |= mark == '.';
  marks->decimal_comma |= mark == ',';
  return first + digits > 0 ? (int) digits : -1;
}

/* Returns whether the word is a number. One too small for a float keeps its sign. */
static inline gboolean
read_cell (BatchText *text, CellStyle style, BatchMarks *marks, float *cell)
{
  static const double tens[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8 };
  gboolean quoted = batch_text_skip (text, '"');
  gboolean negative =
      !batch_text_skip (text, '+') && (batch_text_skip (text, '-') || skip_string (text, "\u2212"));
  double number = 0, exponent = 0;
  int decimals = read_mantissa (text, quoted ? (CellStyle){ TRUE, TRUE } : style, marks, &number);
  gboolean valid = decimals >= 0;

  if (batch_text_skip (text, 'e') || batch_text_skip (text, 'E'))
    {
      gboolean falls = !batch_text_skip (text, '+') && batch_text_skip (text, '-');

      valid &= read_digits (text, &exponent) > 0;
      exponent = falls ? -exponent : exponent;
    }
  if (number > 0 && (decimals > 0 || exponent != 0))
    {
      number = exponent == 0 && (gsize) decimals < G_N_ELEMENTS (tens)
                   ? number / tens[decimals]
                   : number * pow (10, exponent - decimals);
      number = MAX (number, FLT_MIN);
    }
  *cell = (float) (negative ? -number : number);
  return valid && isfinite (*cell) && (!quoted || batch_text_skip (text, '"'))
         && ends_word (*text, style.decimal_commas);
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
read_bits (BatchText *text, float *cells)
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
      for (int i = 0; i < 4; i++)
        cells[count + i] = (float) (at[2 * i + 1] & 1);
    }
  text->at = at;
  return count;
}

gboolean
batch_row_read (BatchRow *row, BatchMarks *marks, float *cells, GError **error)
{
  BatchText text = row->text;
  CellStyle style = find_style (text);
  Gap gap = skip_gap (&text);

  row->indent = gap.commas + gap.semicolons;
  row->spare_tabs = gap.tabs > 0;
  while (text.at < text.end)
    {
      BatchText word = text;

      marks->doubtful = 0;
      if (!read_cell (&text, style, marks, &cells[row->cells]))
        return refuse_word (row, word, style.decimal_commas, error);
      if (marks->doubtful != 0 && (marks->doubtful == ',' || style.semicolons)
          && marks->first_doubt.line == 0)
        marks->first_doubt =
            (BatchRow){ row->line, row->cells, row->indent, .text = { word.at, text.at } };
      marks->doubtful_point |= marks->doubtful == '.';
      marks->doubtful_comma |= marks->doubtful == ',';
      row->cells++;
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
  float unused;

  skip_gap (&line);
  return read_cell (&line, (CellStyle){ 0 }, &(BatchMarks){ 0 }, &unused);
}
