#include "image/chain.h"

enum
{
  STRIP_ROWS = 16,
  /* Larger images are held in a temporary file. */
  MAX_HELD_BYTES = 256 << 20,
};

BatchChain
batch_chain_start (VipsImage *image)
{
  return (BatchChain){ .image = g_object_ref (image) };
}

void
batch_chain_clear (BatchChain *chain)
{
  g_clear_object (&chain->image);
}

void
batch_chain_advance (BatchChain *chain, gboolean failed)
{
  chain->failed = failed;
  if (!failed)
    g_set_object (&chain->image, chain->next);
  g_clear_object (&chain->next);
}

double
batch_full_range (VipsBandFormat format)
{
  /* Signed samples keep their numbers, as they do in other programs. */
  return vips_band_format_isint (format) ? (double) ((1ULL << 8 * vips_format_sizeof (format)) - 1)
                                         : 1;
}

void
batch_chain_scale (BatchChain *chain, double factor, VipsBandFormat format)
{
  /* Float would misround 16-bit samples that lie near a half. */
  BATCH_APPLY (chain, vips_cast, VIPS_FORMAT_DOUBLE);
  BATCH_APPLY (chain, vips_linear1, factor, 0);
  if (vips_band_format_isint (format))
    BATCH_APPLY (chain, vips_rint);
  BATCH_APPLY (chain, vips_cast, format);
}

void
batch_chain_label (BatchChain *chain)
{
  static const VipsInterpretation labels[][2] = {
    { VIPS_INTERPRETATION_B_W, VIPS_INTERPRETATION_sRGB },
    { VIPS_INTERPRETATION_GREY16, VIPS_INTERPRETATION_RGB16 },
  };
  gboolean is_deep = chain->image->BandFmt == VIPS_FORMAT_USHORT;

  BATCH_APPLY (chain, vips_copy, "interpretation", labels[is_deep][chain->image->Bands >= 3]);
}

void
batch_chain_set_profile (BatchChain *chain, GBytes *profile)
{
  BATCH_APPLY (chain, vips_copy);
  if (chain->failed)
    return;

  g_auto (GStrv) names = vips_image_get_fields (chain->image);
  for (char **name = names; *name != NULL; name++)
    if (!g_str_equal (*name, VIPS_META_SEQUENTIAL))
      vips_image_remove (chain->image, *name);
  batch_image_set_profile (chain->image, batch_bytes_of (profile));
}

void
batch_chain_turn (BatchChain *chain, int orientation)
{
  BATCH_APPLY (chain, vips_copy);
  vips_image_set_int (chain->image, VIPS_META_ORIENTATION, orientation);
  BATCH_APPLY (chain, vips_autorot);
}

void
batch_chain_add_alpha (BatchChain *chain)
{
  if (!batch_image_has_alpha (chain->image))
    BATCH_APPLY (chain, vips_bandjoin_const1, batch_full_range (chain->image->BandFmt));
}

void
batch_chain_to_brightness (BatchChain *chain)
{
  static const double weights[] = { 77 / 256.0, 150 / 256.0, 29 / 256.0, 0, 0, 0, 0, 1 };
  gboolean is_whole = vips_band_format_isint (chain->image->BandFmt);
  int bands = chain->image->Bands;
  VipsImage *matrix =
      vips_image_new_matrix_from_array (bands, bands - 2, weights, bands * (bands - 2));

  BATCH_APPLY (chain, vips_recomb, matrix);
  g_object_unref (matrix);
  if (!is_whole)
    return;
  BATCH_APPLY (chain, vips_linear1, 1, 0.5);
  BATCH_APPLY (chain, vips_floor);
}

void
batch_chain_hold (BatchChain *chain)
{
  if (chain->failed)
    return;
  chain->next = VIPS_IMAGE_SIZEOF_IMAGE (chain->image) > MAX_HELD_BYTES
                    ? vips_image_new_temp_file ("%s.v")
                    : vips_image_new_memory ();
  batch_chain_advance (chain,
                       chain->next == NULL || vips_image_write (chain->image, chain->next) != 0);
}

gboolean
batch_chain_check (const BatchChain *chain, GError **error)
{
  return !chain->failed || batch_libvips_fail (error, _ ("cannot convert the pixels"));
}

typedef struct
{
  BatchRowFunc function;
  void *data;
  GDestroyNotify free_data;
  GError **error;
  int next;
} Rows;

static void
free_rows (void *data)
{
  Rows *rows = data;

  if (rows->free_data != NULL)
    rows->free_data (rows->data);
  g_free (rows);
}

static int
visit_rows (VipsRegion *region, VipsRect *area, void *data)
{
  Rows *rows = data;

  if (area->top != rows->next || *rows->error != NULL)
    return -1;
  for (; rows->next < VIPS_RECT_BOTTOM (area); rows->next++)
    if (!rows->function (rows->data, rows->next, VIPS_REGION_ADDR (region, 0, rows->next),
                         rows->error))
      return -1;
  return 0;
}

static int
generate (VipsRegion *region, void *sequence, void *rows, void *unused, gboolean *stop)
{
  return visit_rows (region, &region->valid, rows);
}

VipsImage *
batch_image_from_rows (BatchShape shape, BatchRowFunc make_row, void *data,
                       GDestroyNotify free_data, GError **failure)
{
  g_auto (BatchChain) chain = { .image = vips_image_new () };
  Rows *rows = g_memdup2 (&(Rows){ make_row, data, free_data, failure }, sizeof (Rows));

  g_object_set_data_full (G_OBJECT (chain.image), "rows", rows, free_rows);
  vips_image_init_fields (chain.image, shape.width, shape.height, shape.channels, shape.format,
                          VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  chain.failed = vips_image_pipelinev (chain.image, VIPS_DEMAND_STYLE_THINSTRIP, NULL) != 0
                 || vips_image_generate (chain.image, NULL, generate, NULL, rows, NULL) != 0;
  BATCH_APPLY (&chain, vips_sequential, "tile_height", STRIP_ROWS);
  return chain.failed ? NULL : g_steal_pointer (&chain.image);
}

gboolean
batch_image_to_rows (VipsImage *image, BatchRowFunc take_row, void *data, GError **error)
{
  Rows rows = { take_row, data, .error = error };

  /* Some versions of libvips overlook a failure in the last rows. */
  return vips_sink_disc (image, visit_rows, &rows) == 0 && rows.next == image->Ysize;
}

gboolean
batch_image_copy (VipsImage *image, VipsRect rect, guint8 *pixels, gsize stride)
{
  gsize row_size = rect.width * VIPS_IMAGE_SIZEOF_PEL (image);
  VipsRegion *region = vips_region_new (image);
  gboolean ok = TRUE;

  /* libvips keeps as many rows as the largest request, so a band is read in small ones. */
  for (int y = rect.top; ok && y < VIPS_RECT_BOTTOM (&rect);)
    {
      int rows = MIN (STRIP_ROWS - y % STRIP_ROWS, VIPS_RECT_BOTTOM (&rect) - y);
      ok = vips_region_prepare (region, &(VipsRect){ rect.left, y, rect.width, rows }) == 0;
      for (; ok && rows > 0; rows--, y++)
        memcpy (pixels + (y - rect.top) * stride, VIPS_REGION_ADDR (region, rect.left, y),
                row_size);
    }
  g_object_unref (region);
  return ok;
}
