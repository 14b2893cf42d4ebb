/* Rows of numbers, as gray floats. */
#include "formats/page.h"
#include "text-grid/grid.h"
#include "text-grid/printer.h"

static gboolean
read_grid (BatchSource *source, int index, BatchPage *page, GError **error)
{
  BatchGrid *grid = batch_grid_parse (source->file, error);
  if (grid == NULL)
    return FALSE;

  g_auto (BatchChain) chain = {
    .image = vips_image_new_from_memory (grid->cells, sizeof (float) * grid->width * grid->height,
                                         grid->width, grid->height, 1, VIPS_FORMAT_FLOAT),
  };

  g_object_set_data_full (G_OBJECT (chain.image), "grid", grid, (GDestroyNotify) batch_grid_free);
  page->image = g_object_ref (chain.image);
  page->colors = 1;
  return batch_chain_check (&chain, error);
}

static gboolean
write_grid (BatchSink *sink, GError **error)
{
  return batch_grid_save (sink->page->image, sink->fd, sink->format->separator, sink->decimals,
                          &sink->write_error);
}

#define TEXT_GRID(label, extension, between)                                                       \
  {                                                                                                \
    .name = label, .extensions = { extension }, .read = read_grid, .write = write_grid,            \
    .bits = 32, .max_side = BATCH_MAX_SIDE, .holds = BATCH_HOLDS_GRAY, .separator = between,       \
  }

const BatchFormat batch_txt = TEXT_GRID ("TXT", "txt", ' ');
const BatchFormat batch_csv = TEXT_GRID ("CSV", "csv", ',');
const BatchFormat batch_tsv = TEXT_GRID ("TSV", "tsv", '\t');
