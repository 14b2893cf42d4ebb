#include "text-chart.h"

#include "input.h"
#include "text.h"

#include <errno.h>

/* A line of sizes may go on with the least and the largest number. */
#define MOST_SIZES 4
#define LONGEST_QUOTE 20
#define SNIFFED_BYTES 4096
#define SEARCHED_BYTES 1024

typedef struct
{
  const char *at, *end;
} Text;

typedef struct
{
  gsize line;
  gsize cells;
  gsize indent;        /* the empty cells before the first */
  gboolean spare_tabs; /* whether one comes before the first cell, or two between cells */
  Text text;
} Row;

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
skip_gap (Text *text)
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
ends_word (Text text, gboolean decimal_commas)
{
  if (text.at < text.end && *text.at == ',')
    return !decimal_commas || text.end - text.at == 1 || !g_ascii_isdigit (text.at[1]);
  return text.at == text.end || *text.at == ';' || measure_space (text.at, text.end) > 0;
}

/* Where some numbers have no comma between them, commas are what much of the world uses for a
 * decimal point. */
static gboolean
has_decimal_commas (Text line)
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

static inline gboolean
skip (Text *text, char wanted)
{
  gboolean found = text->at < text->end && *text->at == wanted;

  text->at += found;
  return found;
}

/* Returns whether there were any, and notes any but 0. */
static inline gboolean
skip_digits (Text *text, int *nonzero)
{
  const char *start = text->at;

  for (; text->at < text->end && g_ascii_isdigit (*text->at); text->at++)
    *nonzero |= *text->at != '0';
  return text->at > start;
}

/* Returns whether the number is above 0, or -1 if the word is none. Only the sign matters, so of a
 * point and a comma either may be the one that groups the thousands. */
static inline int
read_cell (Text *text, gboolean decimal_commas)
{
  gboolean quoted = skip (text, '"');
  gboolean negative = !skip (text, '+') && skip (text, '-');
  gboolean point = FALSE, comma = !decimal_commas && !quoted;
  int nonzero = 0, unused = 0;
  gboolean valid = skip_digits (text, &nonzero);

  while ((!point && (point = skip (text, '.')))
         || (!comma && !ends_word (*text, TRUE) && (comma = skip (text, ','))))
    valid |= skip_digits (text, &nonzero);
  if (skip (text, 'e') || skip (text, 'E'))
    {
      if (!skip (text, '+'))
        skip (text, '-');
      valid &= skip_digits (text, &unused);
    }
  return valid && (!quoted || skip (text, '"')) && ends_word (*text, decimal_commas)
             ? nonzero && !negative
             : -1;
}

static gboolean G_GNUC_PRINTF (4, 5)
    refuse (const Row *row, gsize cell, GError **error, const char *format, ...)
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
refuse_word (const Row *row, Text word, gboolean decimal_commas, GError **error)
{
  const char *start = word.at;

  while (word.at - start < LONGEST_QUOTE && !ends_word (word, decimal_commas))
    word.at++;

  g_autofree char *quote = g_utf8_make_valid (start, word.at - start);
  return refuse (row, row->cells, error, _ ("'%s' is not a number"), quote);
}

static gboolean
refuse_empty (const Row *row, gsize cell, GError **error)
{
  return refuse (row, cell, error, _ ("the cell is empty; write 0 for background"));
}

/* Most charts are 0s and 1s with the same one byte between them. After a cell, this takes as many
 * of those as it can, four at a time, and returns their number. */
static inline gsize
read_bits (Text *text, guint8 *cells)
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

static gboolean
read_row (Row *row, guint8 *cells, GError **error)
{
  Text text = row->text;
  gboolean decimal_commas = has_decimal_commas (text);
  Gap gap = skip_gap (&text);

  row->indent = gap.commas + gap.semicolons;
  row->spare_tabs = gap.tabs > 0;
  while (text.at < text.end)
    {
      Text word = text;
      int inside = read_cell (&text, decimal_commas);

      if (inside < 0)
        return refuse_word (row, word, decimal_commas, error);
      cells[row->cells++] = (guint8) inside;
      row->cells += read_bits (&text, cells + row->cells);
      gap = skip_gap (&text);
      row->spare_tabs |= gap.tabs > 1;
      if (gap.commas + gap.semicolons > 1 && text.at < text.end)
        return refuse_empty (row, row->cells, error);
    }
  return TRUE;
}

/* A piece at a time, so that the search for an end that the file does not use stays short. */
static gsize
measure_line (Text text)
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

/* Without its comment, or the hint about separators that Excel understands. */
static Text
take_line (Text *text)
{
  Text line = { text->at, text->at + measure_line (*text) };
  const char *comment = memchr (line.at, '#', line.end - line.at);

  text->at = line.end;
  skip (text, '\r');
  skip (text, '\n');
  if (line.end - line.at > 4 && memcmp (line.at, "sep=", 4) == 0)
    comment = line.at;
  /* A spreadsheet's errors, such as #N/A, are no comments. */
  else if (comment != NULL && line.end - comment > 1 && g_ascii_isupper (comment[1]))
    comment = NULL;
  return (Text){ line.at, comment != NULL ? comment : line.end };
}

/* Returns whether the cell holds anything. */
static gboolean
skip_to_tab (Text *text)
{
  const char *start = text->at;

  while (text->at < text->end && *text->at != '\t')
    text->at++;
  return text->at > start;
}

static gboolean
has_only_tabs (Text line)
{
  return memchr (line.at, ' ', line.end - line.at) == NULL;
}

/* Tabs may just align the numbers. But a spreadsheet writes equally many in each row, and there
 * numbers must not slide into the places of empty cells. */
static gboolean
check_tabs (const Row *row, const Row *model, GError **error)
{
  Text own = row->text, other = model->text;
  Row lacking = { 0 };

  if (!(row->spare_tabs || model->spare_tabs) || !has_only_tabs (own) || !has_only_tabs (other))
    return TRUE;

  for (gsize cell = 0;; cell++)
    {
      gboolean filled = skip_to_tab (&own);

      if (filled != skip_to_tab (&other) && lacking.line == 0)
        lacking = (Row){ filled ? model->line : row->line, cell };

      gboolean goes_on = skip (&own, '\t');

      if (goes_on != skip (&other, '\t'))
        return TRUE;
      if (!goes_on)
        return lacking.line == 0 || refuse_empty (&lacking, lacking.cells, error);
    }
}

static gboolean
check_row (const Row *row, const Row *model, GError **error)
{
  if (row->indent != model->indent)
    return refuse_empty (&(Row){ row->indent > model->indent ? row->line : model->line },
                         MIN (row->indent, model->indent), error);
  if (!check_tabs (row, model, error))
    return FALSE;
  return row->cells == model->cells
         || refuse (row, MIN (row->cells, model->cells), error,
                    ngettext ("the row has %zu number, but line %zu has %zu",
                              "the row has %zu numbers, but line %zu has %zu", row->cells),
                    row->cells, model->line, model->cells);
}

/* The first two numbers of a row that could give the sizes; a single one is a square's side. */
static gboolean
read_sizes (const Row *row, guint64 sizes[2])
{
  Text text = row->text;

  for (gsize i = 0; i < MIN (row->cells, 2); i++)
    {
      skip_gap (&text);
      skip (&text, '"');

      g_autofree char *number = g_strndup (text.at, MIN (text.end - text.at, LONGEST_QUOTE));
      char *end;
      double size = g_ascii_strtod (number, &end);

      if (!(size >= 1 && size <= G_MAXUINT32) || size != (double) (guint64) size)
        return FALSE;
      sizes[i] = sizes[1] = (guint64) size;
      text.at += end - number;
      skip (&text, '"');
    }
  return row->cells <= MOST_SIZES;
}

/* Decides what a short first row is, now that the others are known. */
static gboolean
settle_first_row (BatchChart *chart, const Row *first, const Row *second, GError **error)
{
  guint64 sizes[2] = { 0 }, width = second->cells, height = chart->height - 1;
  gboolean could_be_sizes = read_sizes (first, sizes) && MAX (width, first->cells) > 1;

  if (could_be_sizes
      && ((sizes[0] == width && sizes[1] == height) || (sizes[0] == height && sizes[1] == width)))
    {
      memmove (chart->cells, chart->cells + first->cells, width * height);
      chart->height--;
      return TRUE;
    }
  if (could_be_sizes && first->cells != width && MAX (sizes[0], sizes[1]) > 1)
    return refuse (first, 0, error,
                   _ ("the size is given as %zu by %zu, but the numbers below are %zu wide and %zu "
                      "high"),
                   (gsize) sizes[0], (gsize) sizes[1], (gsize) width, (gsize) height);
  return check_row (second, first, error);
}

static gboolean
read_rows (BatchChart *chart, Text text, GError **error)
{
  Row first = { 0 }, model = { 0 };
  gsize total = 0;

  for (gsize line = 1; text.at < text.end; line++)
    {
      Row row = { line, .text = take_line (&text) };
      guint64 sizes[2];

      if (!read_row (&row, chart->cells + total, error))
        return FALSE;
      if (row.cells == 0)
        continue;
      if (chart->height == 0)
        first = row;
      if (chart->height == 0 || (chart->height == 1 && read_sizes (&first, sizes)))
        model = row;
      if (!check_row (&row, &model, error))
        return FALSE;

      total += row.cells;
      if (++chart->height > BATCH_MAX_SIDE || row.cells > BATCH_MAX_SIDE)
        return refuse (&row, 0, error, _ ("a chart has at most %d numbers a side"), BATCH_MAX_SIDE);
    }

  chart->width = (int) model.cells;
  if (chart->height == 0)
    return batch_fail (error, BATCH_ERROR_FAILED, _ ("the chart has no numbers"));
  return model.line == first.line || settle_first_row (chart, &first, &model, error);
}

static Text
text_of (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size), *start = size > 0 ? data : "";

  return (Text){ start, start + size };
}

BatchChart *
batch_chart_parse (GBytes *file, GError **error)
{
  g_autoptr (GBytes) text = text_decode (file, error);
  if (text == NULL)
    return NULL;

  /* A cell and what follows it take two bytes at least. */
  g_autoptr (BatchChart) chart = g_new0 (BatchChart, 1);
  chart->cells = g_try_malloc (g_bytes_get_size (text) / 2 + 1);
  if (chart->cells == NULL)
    {
      batch_fail_errno (error, ENOMEM, NULL);
      return NULL;
    }
  return read_rows (chart, text_of (text), error) ? g_steal_pointer (&chart) : NULL;
}

void
batch_chart_free (BatchChart *chart)
{
  g_free (chart->cells);
  g_free (chart);
}

gboolean
batch_chart_sniff (int fd)
{
  char head[SNIFFED_BYTES];
  gssize size = pread (fd, head, sizeof head, 0);
  g_autoptr (GBytes) file = g_bytes_new_static (head, MAX (size, 0));
  g_autoptr (GBytes) decoded = text_decode (file, NULL);

  if (decoded == NULL)
    return FALSE;

  for (Text text = text_of (decoded); text.at < text.end;)
    {
      Text line = take_line (&text);

      skip_gap (&line);
      if (line.at < line.end)
        return read_cell (&line, FALSE) >= 0;
    }
  return FALSE;
}
