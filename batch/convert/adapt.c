#include "convert/adapt.h"

#include <math.h>

static int
get_source_bits (const BatchReader *reader)
{
  return batch_image_get_int (reader->image, BATCH_META_HEIF_BITS,
                              8 * (int) vips_format_sizeof (reader->stored));
}

int
batch_adapt_get_bits (const BatchReader *reader, const BatchFormat *format)
{
  int bits = MIN (get_source_bits (reader), format->bits);

  /* libheif 1.15 aborts on a 10-bit AVIF: https://github.com/strukturag/libheif/issues/788 */
  return format->id == BATCH_AVIF && bits > 8 ? format->bits : bits;
}

static gboolean
has_alpha (const VipsImage *image)
{
  return image->Bands % 2 == 0;
}

static float
encode_light (float light)
{
  return light <= 0.0031308F ? light * 12.92F : 1.055F * powf (light, 1 / 2.4F) - 0.055F;
}

static int
generate_encoded (VipsRegion *out, void *sequence, void *image, void *unused, gboolean *stop)
{
  VipsRegion *in = sequence;
  const VipsRect *area = &out->valid;
  int bands = out->im->Bands;
  int colors = bands - has_alpha (out->im);

  if (vips_region_prepare (in, area) != 0)
    return -1;
  for (int y = area->top; y < VIPS_RECT_BOTTOM (area); y++)
    {
      const float *from = (const float *) VIPS_REGION_ADDR (in, area->left, y);
      float *to = (float *) VIPS_REGION_ADDR (out, area->left, y);
      for (int i = 0; i < area->width * bands; i++)
        to[i] = i % bands < colors ? encode_light (from[i]) : from[i];
    }
  return 0;
}

/* libvips's own conversion takes no gray, and its range for alpha depends on the version. */
static int
encode_srgb (VipsImage *in, VipsImage **out, void *end)
{
  *out = vips_image_new ();
  g_object_set_data_full (G_OBJECT (*out), "input", g_object_ref (in), g_object_unref);
  return vips_image_pipelinev (*out, VIPS_DEMAND_STYLE_THINSTRIP, in, NULL)
         || vips_image_generate (*out, vips_start_one, generate_encoded, vips_stop_one, in, NULL);
}

static void
leave_float (BatchChain *chain, const BatchReader *reader, int bits, BatchNotes *notes)
{
  VipsBandFormat format = bits > 8 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;

  *notes |= vips_band_format_isuint (reader->stored) ? 0 : BATCH_NOTED (BATCH_NOTE_RANGE);
  /* Integers without a profile mean sRGB. */
  if (reader->light == LINSEED_LIGHT_LINEAR && !batch_image_has_profile (chain->image))
    BATCH_APPLY (chain, encode_srgb);
  batch_chain_scale (chain, batch_full_range (format), format);
  batch_chain_label (chain);
}

static void
fit_profile (BatchChain *chain, const BatchFormat *format, BatchNotes *notes)
{
  gboolean holds_profile = (format->holds & BATCH_HOLDS_PROFILE) != 0;
  gboolean gray_becomes_color = chain->image->Bands < 3 && !(format->holds & BATCH_HOLDS_GRAY);

  if (!batch_image_has_profile (chain->image) || (holds_profile && !gray_becomes_color))
    return;
  /* PNM files are for programs, which want the numbers. */
  if (!holds_profile && format->id != BATCH_GIF)
    {
      *notes |= BATCH_NOTED (BATCH_NOTE_PROFILE);
      return;
    }
  *notes |= BATCH_NOTED (BATCH_NOTE_SRGB);
  BATCH_APPLY (chain, vips_icc_transform, "srgb", "embedded", TRUE, "depth",
               chain->image->BandFmt == VIPS_FORMAT_UCHAR ? 8 : 16);
}

static void
flatten_on_white (BatchChain *chain)
{
  double white = batch_full_range (chain->image->BandFmt);
  VipsArrayDouble *background = vips_array_double_new (&white, 1);

  BATCH_APPLY (chain, vips_flatten, "background", background, "max_alpha", white);
  vips_area_unref (VIPS_AREA (background));
}

static void
fit_channels (BatchChain *chain, const BatchFormat *format, BatchNotes *notes)
{
  gboolean is_deep = chain->image->BandFmt == VIPS_FORMAT_USHORT;

  if (has_alpha (chain->image) && !(format->holds & BATCH_HOLDS_ALPHA))
    {
      *notes |= BATCH_NOTED (BATCH_NOTE_ALPHA);
      flatten_on_white (chain);
    }
  if (chain->image->Bands >= 3 && !(format->holds & BATCH_HOLDS_COLOR))
    {
      *notes |= BATCH_NOTED (BATCH_NOTE_COLOR);
      BATCH_APPLY (chain, vips_colourspace,
                   is_deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W);
    }
  if (chain->image->Bands < 3 && !(format->holds & BATCH_HOLDS_GRAY))
    BATCH_APPLY (chain, vips_colourspace,
                 is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB);
}

void
batch_adapt (BatchChain *chain, const BatchReader *reader, const BatchFormat *format,
             BatchNotes *notes)
{
  int bits = batch_adapt_get_bits (reader, format);

  if (format->id == BATCH_TIFF)
    {
      if (reader->sample == LINSEED_SAMPLE_FLOAT && vips_band_format_isint (reader->stored))
        batch_chain_scale (chain, batch_full_range (reader->stored), reader->stored);
      return;
    }

  if (bits < get_source_bits (reader))
    *notes |= BATCH_NOTED (BATCH_NOTE_DEPTH);
  if (format->id == BATCH_GIF)
    *notes |= BATCH_NOTED (BATCH_NOTE_PALETTE);

  if (reader->sample == LINSEED_SAMPLE_FLOAT)
    leave_float (chain, reader, bits, notes);
  fit_profile (chain, format, notes);
  fit_channels (chain, format, notes);

  /* The savers would drop the low bits without rounding. */
  if (bits <= 8 && chain->image->BandFmt == VIPS_FORMAT_USHORT)
    batch_chain_scale (chain, 1.0 / 257, VIPS_FORMAT_UCHAR);
  if (bits == 1)
    BATCH_APPLY (chain, vips_moreeq_const1, 128);
  batch_chain_label (chain);
}
