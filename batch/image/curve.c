#include "image/curve.h"

#include "color/icc-curve.h"

static double
decode_pq (double encoded, void *unused)
{
  return batch_hdr_get_light (BATCH_TRANSFER_PQ, encoded);
}

static double
decode_hlg (double encoded, void *unused)
{
  return batch_hdr_get_light (BATCH_TRANSFER_HLG, encoded);
}

BatchCurve
batch_curve_find (const BatchColor *color, gboolean is_float, LinseedLight *light)
{
  *light = is_float && color->profile == NULL ? LINSEED_LIGHT_LINEAR : LINSEED_LIGHT_ENCODED;
  if (color->profile == NULL)
    return (BatchCurve){ 0 };
  /* The profile of an HDR picture only shows it at standard range. */
  if (batch_color_is_hdr (color))
    return (BatchCurve){ color->cicp.transfer == BATCH_TRANSFER_PQ ? decode_pq : decode_hlg };

  IccCurve *curve = icc_curve_new (color->profile, light);
  return (BatchCurve){ curve != NULL ? icc_curve_decode : NULL, curve };
}

void
batch_curve_apply (const BatchCurve *curve, LinseedImage *image)
{
  if (curve->decode != NULL)
    linseed_image_set_curve (image, curve->decode, curve->data);
}

void
batch_curve_clear (BatchCurve *curve)
{
  g_free (curve->data);
  *curve = (BatchCurve){ 0 };
}
