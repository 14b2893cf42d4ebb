#include "plan/curve.h"

#include "common/curve/formulas.h"

/* The least rise of a segment, so that a curve with a flat stretch can still be inverted. */
#define MIN_RISE 5e-11

LS_DEFINE_KERNEL (ls_curve_decode, LsCurve, 1);
LS_DEFINE_KERNEL (ls_curve_encode, LsCurve, 1);

/* Small enough for running out of memory to be fatal, as it is in GLib. */
static LinseedImage *
new_table (int segments)
{
  LinseedImage *table =
      ls_image_new_blank (segments + 1, 1, 1, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_LINEAR, NULL);

  g_assert (table != NULL);
  return table;
}

/* From 0 to 1, since scaling light changes no average. */
static void
sample_curve (double *light, LinseedCurveFunc decode, void *data)
{
  double black = decode (0, data);

  light[0] = 0;
  for (int i = 1; i <= LS_DECODING_SEGMENTS; i++)
    light[i] = fmax (decode ((double) i / LS_DECODING_SEGMENTS, data) - black,
                     light[i - 1] * (1 + 1e-6) + MIN_RISE);
  for (int i = 1; i <= LS_DECODING_SEGMENTS; i++)
    light[i] /= light[LS_DECODING_SEGMENTS];
}

/* Inverts the interpolated curve and not the true one, so that a flat area comes back as it was. */
static void
invert_curve (float *encoded, const double *light)
{
  for (int i = 0, segment = 0; i <= LS_ENCODING_SEGMENTS; i++)
    {
      double value = ls_from_bits (ls_bits (LS_ENCODING_DARKEST) + (i << LS_ENCODING_SHIFT));

      while (segment < LS_DECODING_SEGMENTS - 1 && light[segment + 1] < value)
        segment++;
      encoded[i] =
          (float) ((segment + (value - light[segment]) / (light[segment + 1] - light[segment]))
                   / LS_DECODING_SEGMENTS);
    }
}

void
linseed_image_set_curve (LinseedImage *image, LinseedCurveFunc decode, void *data)
{
  g_return_if_fail (!image->shape.format.linear && image->curve.decoding == NULL);

  g_autofree double *light = g_new (double, LS_DECODING_SEGMENTS + 1);

  sample_curve (light, decode, data);
  image->curve = (LsCurveTables){
    new_table (LS_DECODING_SEGMENTS),
    new_table (LS_ENCODING_SEGMENTS),
    (float) (light[1] * LS_DECODING_SEGMENTS),
    (float) ((1 - light[LS_DECODING_SEGMENTS - 1]) * LS_DECODING_SEGMENTS),
  };
  for (int i = 0; i <= LS_DECODING_SEGMENTS; i++)
    ((float *) image->curve.decoding->owned)[i] = (float) light[i];
  invert_curve (image->curve.encoding->owned, light);
}

static const LsPass *
add_conversion (LsPlan *plan, const LsKernel *kernel, LinseedImage *table, LsFormat result)
{
  const LinseedImage *image = plan->image;
  const LsPass *in = ls_plan_last (plan);
  const LsPass *source = ls_plan_add_source (plan, linseed_image_ref (table), 0);
  LsCurve curve = { { .shifts = { 0, LS_LOOKUP_TABLE } },
                    image->shape.format,
                    image->curve.dark_slope,
                    image->curve.bright_slope };

  return ls_plan_stencil (plan, kernel, &curve.stencil,
                          (LsShape){ result, in->out.width, in->out.height },
                          LS_INPUTS (in, source));
}

const LsPass *
ls_plan_decode (LsPlan *plan)
{
  return add_conversion (plan, &ls_curve_decode_kernel, plan->image->curve.decoding,
                         (LsFormat){ LS_FLOAT, plan->image->shape.format.channels, TRUE });
}

const LsPass *
ls_plan_encode (LsPlan *plan)
{
  return add_conversion (plan, &ls_curve_encode_kernel, plan->image->curve.encoding,
                         plan->image->shape.format);
}
