#include "image/profile.h"

#include <lcms2.h>
#include <math.h>

enum
{
  PRIMARIES_SRGB = 1,
  PRIMARIES_UNSPECIFIED = 2,
  TRANSFER_LINEAR = 8,
  TRANSFER_PQ = 16,
  TRANSFER_HLG = 18,
  CURVE_POINTS = 1024,
};

static cmsHPROFILE
open_profile (GBytes *profile)
{
  return cmsOpenProfileFromMem (g_bytes_get_data (profile, NULL),
                                (cmsUInt32Number) g_bytes_get_size (profile));
}

int
batch_profile_count_channels (GBytes *profile)
{
  cmsHPROFILE opened = open_profile (profile);
  if (opened == NULL)
    return 0;

  cmsColorSpaceSignature space = cmsGetColorSpace (opened);
  cmsCloseProfile (opened);
  return space == cmsSigGrayData || space == cmsSigRgbData || space == cmsSigCmykData
             ? (int) cmsChannelsOf (space)
             : 0;
}

static gboolean
has_linear_curve (cmsHPROFILE profile, cmsTagSignature tag)
{
  const cmsToneCurve *curve = cmsReadTag (profile, tag);
  return curve != NULL && fabsf (cmsEvalToneCurveFloat (curve, 0.25F) - 0.25F) < 0.002F
         && fabsf (cmsEvalToneCurveFloat (curve, 0.5F) - 0.5F) < 0.002F;
}

gboolean
batch_profile_is_linear (GBytes *profile)
{
  cmsHPROFILE opened = open_profile (profile);
  if (opened == NULL)
    return FALSE;

  gboolean is_linear =
      has_linear_curve (opened, cmsSigGrayTRCTag)
      || (has_linear_curve (opened, cmsSigRedTRCTag) && has_linear_curve (opened, cmsSigGreenTRCTag)
          && has_linear_curve (opened, cmsSigBlueTRCTag));
  cmsCloseProfile (opened);
  return is_linear;
}

/* The curves of ITU-R BT.2100, scaled so that diffuse white (203 nits, or 75% of HLG) is 1. */
static double
get_hdr_light (int transfer, double signal)
{
  if (transfer == TRANSFER_HLG)
    return (signal <= 0.5 ? signal * signal / 3
                          : (exp ((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
           / 0.26496256;

  double root = pow (signal, 1 / 78.84375);
  return pow (MAX (root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125)
         * 10000 / 203;
}

static cmsToneCurve *
make_curve (int transfer)
{
  static const double srgb[] = { 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045 };
  cmsUInt16Number table[CURVE_POINTS];

  if (transfer == TRANSFER_LINEAR)
    return cmsBuildGamma (NULL, 1);
  /* Viewers show every other standard-range curve as sRGB's. */
  if (transfer != TRANSFER_PQ && transfer != TRANSFER_HLG)
    return cmsBuildParametricToneCurve (NULL, 4, srgb);

  /* A profile ends at white, so light above one half bends towards it instead of clipping. */
  for (int i = 0; i < CURVE_POINTS; i++)
    {
      double light = get_hdr_light (transfer, i / (CURVE_POINTS - 1.0));
      table[i] = (cmsUInt16Number) lround (65535 * (light <= 0.5 ? light : 1 - 0.25 / light));
    }
  return cmsBuildTabulatedToneCurve16 (NULL, CURVE_POINTS, table);
}

static GBytes *
save_profile (cmsHPROFILE profile)
{
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem (profile, NULL, &size);
  void *data = g_malloc0 (size);
  cmsSaveProfileToMem (profile, data, &size);
  return g_bytes_new_take (data, size);
}

GBytes *
batch_profile_from_tags (const BatchColorTags *tags, BatchNotes *notes)
{
  static const BatchColorTags srgb = {
    PRIMARIES_SRGB, 0, { 0.64, 0.33 }, { 0.3, 0.6 }, { 0.15, 0.06 }, { 0.3127, 0.329 },
  };
  gboolean is_hdr = tags->transfer == TRANSFER_PQ || tags->transfer == TRANSFER_HLG;
  const BatchColorTags *gamut =
      tags->primaries > PRIMARIES_UNSPECIFIED && tags->white[1] > 0 ? tags : &srgb;

  if (gamut == &srgb && !is_hdr && tags->transfer != TRANSFER_LINEAR)
    return NULL;
  if (is_hdr)
    *notes |= BATCH_NOTED (BATCH_NOTE_HDR);

  const cmsCIExyY white = { gamut->white[0], gamut->white[1], 1 };
  const cmsCIExyYTRIPLE primaries = {
    { gamut->red[0], gamut->red[1], 1 },
    { gamut->green[0], gamut->green[1], 1 },
    { gamut->blue[0], gamut->blue[1], 1 },
  };
  cmsToneCurve *curve = make_curve (tags->transfer);
  cmsHPROFILE profile =
      cmsCreateRGBProfile (&white, &primaries, (cmsToneCurve *[]){ curve, curve, curve });
  cmsFreeToneCurve (curve);
  if (profile == NULL)
    return NULL;

  /* Programs that know HDR read the tags themselves from here (ICC.1:2022, cicpType). */
  const guint8 cicp[] = { 'c', 'i', 'c', 'p', 0, 0, 0, 0, gamut->primaries, tags->transfer, 0, 1 };
  if (is_hdr)
    cmsWriteRawTag (profile, (cmsTagSignature) 0x63696370, cicp, sizeof cicp);

  GBytes *bytes = save_profile (profile);
  cmsCloseProfile (profile);
  return bytes;
}
