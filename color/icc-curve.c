#include "color/icc-curve.h"

#include <lcms2.h>
#include <math.h>

enum
{
  /* Each 8-bit level is a point. */
  INTERVALS = 255 * 8,
};

struct IccCurve
{
  double lights[INTERVALS + 1];
};

double
icc_curve_decode (double encoded, void *data)
{
  const IccCurve *curve = data;
  double place = CLAMP (encoded, 0, 1) * INTERVALS;
  int i = MIN ((int) place, INTERVALS - 1);

  return curve->lights[i] + (place - i) * (curve->lights[i + 1] - curve->lights[i]);
}

/* The luminance of grays, which also serves for a profile that is all look-up tables. */
static gboolean
measure_grays (GBytes *bytes, double *lights)
{
  cmsHPROFILE profile = cmsOpenProfileFromMem (g_bytes_get_data (bytes, NULL),
                                               (cmsUInt32Number) g_bytes_get_size (bytes));
  if (profile == NULL)
    return FALSE;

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

IccCurve *
icc_curve_new (GBytes *profile, LinseedLight *light)
{
  g_autofree IccCurve *curve = g_new0 (IccCurve, 1);

  *light = LINSEED_LIGHT_ENCODED;
  if (!measure_grays (profile, curve->lights) || !normalize (curve->lights)
      || is_undone_by (curve->lights, encode_srgb))
    return NULL;
  if (!is_undone_by (curve->lights, keep_light))
    return g_steal_pointer (&curve);

  *light = LINSEED_LIGHT_LINEAR;
  return NULL;
}
