#include "text-pixels.h"

#include "input.h"
#include "text-chart.h"

#include <errno.h>

#define MEASURING_FILTER "distance"
#define USUAL_DECIMALS 4
/* Room for any float with its decimals and a separator. */
#define LONGEST_CELL 64
#define BUFFER_SIZE (256 << 10)

static int
generate_cells (VipsRegion *region, void *sequence, void *data, void *unused, gboolean *stop)
{
  const BatchChart *chart = data;
  const VipsRect *area = &region->valid;

  for (int y = area->top; y < VIPS_RECT_BOTTOM (area); y++)
    {
      const guint8 *from = chart->cells + (gsize) y * chart->width + area->left;
      float *to = (float *) VIPS_REGION_ADDR (region, area->left, y);

      for (int x = 0, width = area->width; x < width; x++)
        to[x] = from[x];
    }
  return 0;
}

VipsImage *
batch_chart_load (GBytes *file, GError **error)
{
  BatchChart *chart = batch_chart_parse (file, error);
  if (chart == NULL)
    return NULL;

  g_auto (BatchChain) chain = { .image = vips_image_new () };
  VipsImage *image = chain.image;

  g_object_set_data_full (G_OBJECT (image), "chart", chart, (GDestroyNotify) batch_chart_free);
  vips_image_init_fields (image, chart->width, chart->height, 1, VIPS_FORMAT_FLOAT,
                          VIPS_CODING_NONE, VIPS_INTERPRETATION_B_W, 1, 1);
  chain.failed = vips_image_pipelinev (image, VIPS_DEMAND_STYLE_THINSTRIP, NULL) != 0
                 || vips_image_generate (image, NULL, generate_cells, NULL, chart, NULL) != 0;
  return batch_chain_check (&chain, error) ? g_steal_pointer (&chain.image) : NULL;
}

/* Rounded at the samples' own depth, so that the same pixels are inside as in a picture. */
static void
reduce_to_brightness (BatchChain *chain)
{
  static const double weights[] = { 77 / 256.0, 150 / 256.0, 29 / 256.0, 0, 0, 0, 0, 1 };
  int bands = chain->image->Bands;
  VipsImage *matrix =
      vips_image_new_matrix_from_array (bands, bands - 2, weights, bands * (bands - 2));

  BATCH_STEP (chain, vips_recomb, matrix);
  g_object_unref (matrix);
  BATCH_STEP (chain, vips_linear1, 1, 0.5);
  BATCH_STEP (chain, vips_floor);
}

gboolean
batch_chart_suit_reader (BatchReader *reader, const BatchFormat *output, GError **error)
{
  g_auto (BatchChain) chain = batch_chain_start (reader->image);
  VipsBandFormat given = reader->image->BandFmt;

  if (output->id == BATCH_CHART && given != VIPS_FORMAT_FLOAT)
    {
      if (chain.image->Bands >= 3 && reader->light == LINSEED_LIGHT_ENCODED)
        reduce_to_brightness (&chain);
      batch_chain_scale (&chain, 1 / batch_full_range (given), VIPS_FORMAT_FLOAT);
      reader->sample = LINSEED_SAMPLE_FLOAT;
    }
  else if (reader->format->id == BATCH_CHART && output->bits < 32)
    {
      reader->stored = output->bits >= 16 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;
      reader->sample = output->bits >= 16 ? LINSEED_SAMPLE_U16 : LINSEED_SAMPLE_U8;
      reader->light = LINSEED_LIGHT_ENCODED;
      batch_chain_scale (&chain, batch_full_range (reader->stored), reader->stored);
    }
  else
    return TRUE;

  batch_chain_label (&chain);
  g_set_object (&reader->image, chain.image);
  return batch_chain_check (&chain, error);
}

static gboolean
measures (const LinseedRecipe *recipe, guint step)
{
  return linseed_recipe_filter_at (recipe, step) == linseed_filter_find (MEASURING_FILTER);
}

gboolean
batch_recipe_measures (const LinseedRecipe *recipe)
{
  for (guint step = 0; linseed_recipe_filter_at (recipe, step) != NULL; step++)
    if (measures (recipe, step))
      return TRUE;
  return FALSE;
}

LinseedRecipe *
batch_chart_suit_recipe (const LinseedRecipe *recipe, const BatchFormat *input,
                         const BatchFormat *output)
{
  LinseedRecipe *copy = linseed_recipe_copy (recipe);

  for (guint step = 0; linseed_recipe_filter_at (recipe, step) != NULL; step++)
    if ((input->id == BATCH_CHART || output->id == BATCH_CHART) && measures (recipe, step)
        && !linseed_recipe_is_set (recipe, step, "scale"))
      linseed_recipe_set (copy, step, "scale", "pixels", NULL);
  return copy;
}

/* printf() would take ten times as long as everything else together. */
typedef struct
{
  int decimals;
  gboolean trim;
  double scale;  /* 10 to the decimals */
  guint32 spare; /* 10 to the decimals that are not wanted */
  char digits[10000][4];
  guint8 zeros[10000][2]; /* how many of those four lead, and how many trail */
} Printer;

static Printer *
printer_new (int decimals)
{
  Printer *printer = g_new (Printer, 1);

  printer->trim = decimals < 0;
  printer->decimals = decimals < 0 ? USUAL_DECIMALS : decimals;
  printer->scale = printer->spare = 1;
  for (int i = 0; i < BATCH_MOST_DECIMALS; i++)
    if (i < printer->decimals)
      printer->scale *= 10;
    else
      printer->spare *= 10;

  for (int i = 0; i < 10000; i++)
    {
      for (int place = 3, rest = i; place >= 0; place--, rest /= 10)
        printer->digits[i][place] = (char) ('0' + rest % 10);
      printer->zeros[i][0] = (i < 10) + (i < 100) + (i < 1000);
      printer->zeros[i][1] = (i % 10 == 0) + (i % 100 == 0) + (i % 1000 == 0) + (i == 0);
    }
  return printer;
}

static char *
print_rare_number (char *to, double value, int decimals)
{
  char format[] = { '%', '.', (char) ('0' + decimals), 'f', '\0' };

  return to + strlen (g_ascii_formatd (to, LONGEST_CELL, format, value));
}

/* Halves round up. May write a little past the end that it returns. */
static inline char *
print_number (const Printer *printer, char *to, double value)
{
  if (!(value >= 0 && value < 1e7))
    return print_rare_number (to, value, printer->decimals);

  guint64 units = (guint64) (gint64) (value * printer->scale + 0.5) * printer->spare;
  guint32 whole = (guint32) (units / 100000000), fraction = (guint32) (units % 100000000);
  guint32 lead = whole < 10000 ? whole : whole / 10000, tenths = fraction / 10000;

  memcpy (to, (const char *) printer->digits + 4 * lead + printer->zeros[lead][0], 4);
  to += 4 - printer->zeros[lead][0];
  if (whole >= 10000)
    to = (char *) memcpy (to, printer->digits[whole % 10000], 4) + 4;

  int decimals = printer->trim ? 4 - printer->zeros[tenths][1] : printer->decimals;

  *to = '.';
  memcpy (to + 1, printer->digits[tenths], 4);
  if (printer->decimals > 4)
    memcpy (to + 5, printer->digits[fraction % 10000], 4);
  return to + decimals + (decimals > 0);
}

/* Brightness times alpha. */
static inline double
number_of (const float *pixel, int bands)
{
  double gray = bands < 3 ? pixel[0] : (77.0 * pixel[0] + 150.0 * pixel[1] + 29.0 * pixel[2]) / 256;

  return bands % 2 == 0 ? gray * pixel[bands - 1] : gray;
}

static gboolean
print_rows (VipsRegion *region, int fd, char separator, int decimals, int *write_error)
{
  const VipsImage *image = region->im;
  g_autofree Printer *printer = printer_new (decimals);
  g_autofree char *buffer = g_malloc (BUFFER_SIZE + LONGEST_CELL);
  char *to = buffer;
  int width = image->Xsize, bands = image->Bands;

  for (int y = 0; y < image->Ysize; y++)
    {
      if (vips_region_prepare (region, &(VipsRect){ 0, y, width, 1 }) != 0)
        return FALSE;

      const float *pixel = (const float *) VIPS_REGION_ADDR (region, 0, y);

      for (int x = 1; x <= width; x++, pixel += bands)
        {
          to = print_number (printer, to, number_of (pixel, bands));
          *to++ = (char) (x < width ? separator : '\n');
          if (to - buffer < BUFFER_SIZE && (x < width || y + 1 < image->Ysize))
            continue;
          if (!batch_write_all (fd, buffer, to - buffer))
            {
              *write_error = errno;
              return FALSE;
            }
          to = buffer;
        }
    }
  return TRUE;
}

gboolean
batch_chart_save (VipsImage *image, int fd, char separator, int decimals, int *write_error)
{
  VipsRegion *region = vips_region_new (image);
  gboolean saved = print_rows (region, fd, separator, decimals, write_error);

  g_object_unref (region);
  return saved;
}
