#include "text-grid/grid.h"

#include "image/limits.h"
#include "report/text.h"
#include "text-grid/row.h"

#include <errno.h>

#define SNIFFED_BYTES 4096

/* Returns whether the cell holds anything. */
static gboolean
skip_to_tab (BatchText *text)
{
  const char *start = text->at;

  while (text->at < text->end && *text->at != '\t')
    text->at++;
  return text->at > start;
}

static gboolean
has_only_tabs (BatchText line)
{
  return memchr (line.at, ' ', line.end - line.at) == NULL;
}

/* Tabs may just align the numbers. But a spreadsheet writes equally many in each row, and there
 * numbers must not slide into the places of empty cells. */
static gboolean
check_tabs (const BatchRow *row, const BatchRow *model, GError **error)
{
  BatchText own = row->text, other = model->text;
  BatchRow lacking = { 0 };

  if (!(row->spare_tabs || model->spare_tabs) || !has_only_tabs (own) || !has_only_tabs (other))
    return TRUE;

  for (gsize cell = 0;; cell++)
    {
      gboolean filled = skip_to_tab (&own);

      if (filled != skip_to_tab (&other) && lacking.line == 0)
        lacking = (BatchRow){ filled ? model->line : row->line, cell };

      gboolean goes_on = batch_text_skip (&own, '\t');

      if (goes_on != batch_text_skip (&other, '\t'))
        return TRUE;
      if (!goes_on)
        return lacking.line == 0 || batch_row_refuse_empty (&lacking, lacking.cells, error);
    }
}

static gboolean
check_row (const BatchRow *row, const BatchRow *model, GError **error)
{
  if (row->indent != model->indent)
    return batch_row_refuse_empty (
        &(BatchRow){ row->indent > model->indent ? row->line : model->line },
        MIN (row->indent, model->indent), error);
  if (!check_tabs (row, model, error))
    return FALSE;
  return row->cells == model->cells
         || batch_row_refuse (row, MIN (row->cells, model->cells), error,
                              ngettext ("the row has %zu number, but line %zu has %zu",
                                        "the row has %zu numbers, but line %zu has %zu",
                                        row->cells),
                              row->cells, model->line, model->cells);
}

/* Decides what a short first row is, now that the others are known. */
static gboolean
settle_first_row (BatchGrid *grid, const BatchRow *first, const BatchRow *second, GError **error)
{
  guint64 sizes[2] = { 0 }, width = second->cells, height = grid->height - 1;
  gboolean could_be_sizes = batch_row_read_sizes (first, sizes) && MAX (width, first->cells) > 1;

  if (could_be_sizes
      && ((sizes[0] == width && sizes[1] == height) || (sizes[0] == height && sizes[1] == width)))
    {
      memmove (grid->cells, grid->cells + first->cells, width * height);
      grid->height--;
      return TRUE;
    }
  if (could_be_sizes && first->cells != width && MAX (sizes[0], sizes[1]) > 1)
    return batch_row_refuse (
        first, 0, error,
        _ ("the size is given as %zu by %zu, but the numbers below are %zu wide and %zu "
           "high"),
        (gsize) sizes[0], (gsize) sizes[1], (gsize) width, (gsize) height);
  return check_row (second, first, error);
}

static gboolean
read_rows (BatchGrid *grid, BatchText text, GError **error)
{
  BatchRow first = { 0 }, model = { 0 };
  gsize total = 0;

  for (gsize line = 1; text.at < text.end; line++)
    {
      BatchRow row = { line, .text = batch_text_take_line (&text) };
      guint64 sizes[2];

      if (!batch_row_read (&row, grid->cells + total, error))
        return FALSE;
      if (row.cells == 0)
        continue;
      if (grid->height == 0)
        first = row;
      if (grid->height == 0 || (grid->height == 1 && batch_row_read_sizes (&first, sizes)))
        model = row;
      if (!check_row (&row, &model, error))
        return FALSE;

      total += row.cells;
      if (++grid->height > BATCH_MAX_SIDE || row.cells > BATCH_MAX_SIDE)
        return batch_row_refuse (&row, 0, error, _ ("a text chart has at most %d numbers a side"),
                                 BATCH_MAX_SIDE);
    }

  grid->width = (int) model.cells;
  if (grid->height == 0)
    return batch_fail (error, BATCH_ERROR_FAILED, _ ("the text chart has no numbers"));
  return model.line == first.line || settle_first_row (grid, &first, &model, error);
}

static BatchText
text_of (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size), *start = size > 0 ? data : "";

  return (BatchText){ start, start + size };
}

BatchGrid *
batch_grid_parse (GBytes *file, GError **error)
{
  g_autoptr (GBytes) text = text_decode (file, error);
  if (text == NULL)
    return NULL;

  /* A cell and what follows it take two bytes at least. */
  g_autoptr (BatchGrid) grid = g_new0 (BatchGrid, 1);
  grid->cells = g_try_malloc (g_bytes_get_size (text) / 2 + 1);
  if (grid->cells == NULL)
    {
      batch_fail_errno (error, ENOMEM, NULL);
      return NULL;
    }
  return read_rows (grid, text_of (text), error) ? g_steal_pointer (&grid) : NULL;
}

void
batch_grid_free (BatchGrid *grid)
{
  g_free (grid->cells);
  g_free (grid);
}

gboolean
batch_grid_sniff (int fd)
{
  char head[SNIFFED_BYTES];
  gssize size = pread (fd, head, sizeof head, 0);
  g_autoptr (GBytes) file = g_bytes_new_static (head, MAX (size, 0));
  g_autoptr (GBytes) decoded = text_decode (file, NULL);

  if (decoded == NULL)
    return FALSE;

  for (BatchText text = text_of (decoded); text.at < text.end;)
    {
      BatchText line = batch_text_take_line (&text);

      if (!batch_text_is_blank (line))
        return batch_text_starts_with_number (line);
    }
  return FALSE;
}
