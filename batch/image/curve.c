#include "image/curve.h"

#include <lcms2.h>
#include <math.h>

enum
{
  /* Each 8-bit level is a point. */
  INTERVALS = 255 * 8,
};

struct BatchCurve
{
  int hdr_transfer; /* or 0, for the table */
  double lights[INTERVALS + 1];
};

double
batch_curve_decode (double encoded, void *data)
{
  const BatchCurve *curve = data;
  double place = CLAMP (encoded, 0, 1) * INTERVALS;
  int i = MIN ((int) place, INTERVALS - 1);

  if (curve->hdr_transfer != 0)
    return batch_hdr_get_light (curve->hdr_transfer, place / INTERVALS);
  return curve->lights[i] + (place - i) * (curve->lights[i + 1] - curve->lights[i]);
}

/* The luminance of grays, which also serves for a profile that is all look-up tables. */
static gboolean
measure_grays (GBytes *bytes, double *lights)
{
  cmsHPROFILE profile = cmsOpenProfileFromMem (g_bytes_get_data (bytes, NULL),
                                               (cmsUInt32Number) g_bytes_get_size (bytes));
  cmsHPROFILE xyz = cmsCreateXYZProfile ();
  gboolean is_gray = cmsGetColorSpace (profile) == cmsSigGrayData;
  cmsHTRANSFORM transform =
      cmsCreateTransform (profile, is_gray ? TYPE_GRAY_FLT : TYPE_RGB_FLT, xyz, TYPE_XYZ_FLT,
                          INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);

  cmsCloseProfile (profile);
  cmsCloseProfile (xyz);
  if (transform == NULL)
    return FALSE;
  for (int i = 0; i <= INTERVALS; i++)
    {
      float gray = (float) i / INTERVALS, shown[3];

      cmsDoTransform (transform, (float[]){ gray, gray, gray }, shown, 1);
      lights[i] = shown[1];
    }
  cmsDeleteTransform (transform);
  return TRUE;
}

/* Makes the lights go from 0 to 1, and always rise, so that a flat area keeps its value. */
static gboolean
normalize (double *lights)
{
  double black = lights[0], range = lights[INTERVALS] - black;

  if (!(range > 0.01) || !isfinite (range))
    return FALSE;
  lights[0] = 0;
  for (int i = 1; i <= INTERVALS; i++)
    lights[i] = fmax ((lights[i] - black) / range, lights[i - 1] * (1 + 1e-5) + 1e-12);
  for (int i = 1; i <= INTERVALS; i++)
    lights[i] /= lights[INTERVALS];
  return TRUE;
}

static double
keep_light (double light)
{
  return light;
}

static double
encode_srgb (double light)
{
  return light <= 0.0031308 ? light * 12.92 : 1.055 * pow (light, 1 / 2.4) - 0.055;
}

/* To half an 8-bit level, which small profiles with tables for sRGB need. */
static gboolean
is_undone_by (const double *lights, double (*encode) (double light))
{
  for (int i = 0; i <= INTERVALS; i += 8)
    if (fabs (encode (lights[i]) - (double) i / INTERVALS) > 0.5 / 255)
      return FALSE;
  return TRUE;
}

BatchCurve *
batch_curve_find (const BatchColor *color, gboolean is_float, LinseedLight *light)
{
  *light = is_float && color->profile == NULL ? LINSEED_LIGHT_LINEAR : LINSEED_LIGHT_ENCODED;
  if (color->profile == NULL)
    return NULL;

  g_autofree BatchCurve *curve = g_new0 (BatchCurve, 1);

  if (batch_color_is_hdr (color))
    curve->hdr_transfer = color->cicp.transfer;
  else if (!measure_grays (color->profile, curve->lights) || !normalize (curve->lights)
           || is_undone_by (curve->lights, encode_srgb))
    return NULL;
  else if (is_undone_by (curve->lights, keep_light))
    {
      *light = LINSEED_LIGHT_LINEAR;
      return NULL;
    }
  return g_steal_pointer (&curve);
}
