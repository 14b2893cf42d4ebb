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

VipsImage *
batch_image_generate (VipsImage *like, int width, int height, VipsGenerateFn generate, void *data)
{
  g_auto (BatchChain) chain = { .image = vips_image_new () };

  chain.failed = vips_image_pipelinev (chain.image, VIPS_DEMAND_STYLE_THINSTRIP, like, NULL) != 0;
  chain.image->Xsize = width;
  chain.image->Ysize = height;
  /* Whole rows, even if the other image is tiled. */
  chain.image->dhint = VIPS_DEMAND_STYLE_THINSTRIP;
  chain.failed =
      chain.failed || vips_image_generate (chain.image, NULL, generate, NULL, data, NULL);
  BATCH_APPLY (&chain, vips_sequential, "tile_height", STRIP_ROWS);
  return chain.failed ? NULL : g_steal_pointer (&chain.image);
}
