#include "image/color.h"

#include "io/bytes.h"

#include <lcms2.h>
#include <math.h>

#define CICP_TAG ((cmsTagSignature) 0x63696370)
#define D65 0.3127, 0.329

enum
{
  PRIMARIES_SRGB = 1,
  UNSPECIFIED = 2,
  HDR_CURVE_POINTS = 1024,
  PROFILE_DATE = 24,
};

/* ITU-T H.273, table 2. */
static const BatchGamut gamuts[] = {
  [1] = { { D65 }, { 0.64, 0.33 }, { 0.3, 0.6 }, { 0.15, 0.06 } },
  [4] = { { 0.31, 0.316 }, { 0.67, 0.33 }, { 0.21, 0.71 }, { 0.14, 0.08 } },
  [5] = { { D65 }, { 0.64, 0.33 }, { 0.29, 0.6 }, { 0.15, 0.06 } },
  [6] = { { D65 }, { 0.63, 0.34 }, { 0.31, 0.595 }, { 0.155, 0.07 } },
  [7] = { { D65 }, { 0.63, 0.34 }, { 0.31, 0.595 }, { 0.155, 0.07 } },
  [8] = { { 0.31, 0.316 }, { 0.681, 0.319 }, { 0.243, 0.692 }, { 0.145, 0.049 } },
  [9] = { { D65 }, { 0.708, 0.292 }, { 0.17, 0.797 }, { 0.131, 0.046 } },
  [11] = { { 0.314, 0.351 }, { 0.68, 0.32 }, { 0.265, 0.69 }, { 0.15, 0.06 } },
  [12] = { { D65 }, { 0.68, 0.32 }, { 0.265, 0.69 }, { 0.15, 0.06 } },
  [22] = { { D65 }, { 0.63, 0.34 }, { 0.295, 0.605 }, { 0.155, 0.077 } },
};

static cmsHPROFILE
open_profile (GBytes *profile)
{
  BatchBytes bytes = batch_bytes_of (profile);
  return bytes.size > 0 ? cmsOpenProfileFromMem (bytes.data, (cmsUInt32Number) bytes.size) : NULL;
}

/* Closes it too. The date is fixed, so that one input always gives the same bytes. */
static GBytes *
save_profile (cmsHPROFILE profile)
{
  static const guint8 date[12] = { 2000 >> 8, 2000 & 0xff, 0, 1, 0, 1 };
  cmsUInt32Number size = 0;

  cmsSaveProfileToMem (profile, NULL, &size);
  guint8 *data = g_malloc0 (MAX (size, PROFILE_DATE + sizeof date));
  cmsSaveProfileToMem (profile, data, &size);
  cmsCloseProfile (profile);
  memcpy (data + PROFILE_DATE, date, sizeof date);
  return g_bytes_new_take (data, size);
}

static gboolean
is_hdr (int transfer)
{
  return transfer == BATCH_TRANSFER_PQ || transfer == BATCH_TRANSFER_HLG;
}

/* Viewers ignore a profile that is broken or is for other channels, such as an RGB one that an
 * editor left on a gray picture. */
void
batch_color_offer_profile (BatchColor *color, int channels, GBytes *profile)
{
  cmsHPROFILE opened = color->is_decided ? NULL : open_profile (profile);
  guint8 tag[12];

  if (opened == NULL)
    return;
  color->is_decided = cmsGetColorSpace (opened)
                      == (channels == 1   ? cmsSigGrayData
                          : channels == 3 ? cmsSigRgbData
                                          : cmsSigCmykData);
  if (color->is_decided)
    color->profile = g_bytes_ref (profile);
  if (color->is_decided && cmsReadRawTag (opened, CICP_TAG, tag, sizeof tag) == sizeof tag
      && is_hdr (tag[9]))
    color->cicp = (BatchCicp){ tag[8], tag[9] };
  cmsCloseProfile (opened);
}

/* ITU-R BT.2100, tables 4 and 5. */
double
batch_hdr_get_light (int transfer, double signal)
{
  if (transfer == BATCH_TRANSFER_HLG)
    return signal <= 0.5 ? signal * signal / 3
                         : (exp ((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;

  double root = pow (signal, 1 / 78.84375);
  return pow (MAX (root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

/* A profile ends at diffuse white (203 nits, or 75% of HLG), so light above half of that bends
 * towards it instead of clipping. */
static void
fill_hdr_table (int transfer, guint16 table[HDR_CURVE_POINTS])
{
  double white = transfer == BATCH_TRANSFER_PQ ? 0.0203 : batch_hdr_get_light (transfer, 0.75);

  for (int i = 0; i < HDR_CURVE_POINTS; i++)
    {
      double light = batch_hdr_get_light (transfer, i / (HDR_CURVE_POINTS - 1.0)) / white;
      table[i] = (guint16) lround (65535 * (light <= 0.5 ? light : 1 - 0.25 / light));
    }
}

static cmsToneCurve *
make_curve (BatchTone tone)
{
  static const double srgb[] = { 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045 };

  if (tone.gamma > 0)
    return cmsBuildGamma (NULL, tone.gamma);
  return tone.table != NULL ? cmsBuildTabulatedToneCurve16 (NULL, tone.table_size, tone.table)
                            : cmsBuildParametricToneCurve (NULL, 4, srgb);
}

/* NULL if the chromaticities make no color space. */
static cmsHPROFILE
make_profile (int channels, const BatchGamut *gamut, BatchTone tone)
{
  const cmsCIExyY white = { gamut->white[0], gamut->white[1], 1 };
  const cmsCIExyYTRIPLE primaries = {
    { gamut->red[0], gamut->red[1], 1 },
    { gamut->green[0], gamut->green[1], 1 },
    { gamut->blue[0], gamut->blue[1], 1 },
  };
  cmsToneCurve *curve = make_curve (tone);

  if (curve == NULL)
    return NULL;

  cmsHPROFILE profile =
      channels == 1
          ? cmsCreateGrayProfile (cmsD50_xyY (), curve)
          : cmsCreateRGBProfile (&white, &primaries, (cmsToneCurve *[]){ curve, curve, curve });
  cmsFreeToneCurve (curve);
  return profile;
}

static gboolean
is_near (const double a[2], const double b[2])
{
  return fabs (a[0] - b[0]) < 0.003 && fabs (a[1] - b[1]) < 0.003;
}

static gboolean
is_srgb_gamut (const BatchGamut *gamut)
{
  const BatchGamut *srgb = &gamuts[PRIMARIES_SRGB];

  return is_near (gamut->white, srgb->white) && is_near (gamut->red, srgb->red)
         && is_near (gamut->green, srgb->green) && is_near (gamut->blue, srgb->blue);
}

static void
derive (BatchColor *color, int channels, const BatchGamut *gamut, BatchTone tone, BatchCicp cicp)
{
  /* Programs that know HDR read the code points from here (ICC.1:2022, cicpType). */
  const guint8 tag[] = { 'c', 'i', 'c', 'p', 0, 0, 0, 0, cicp.primaries, cicp.transfer, 0, 1 };

  *color = (BatchColor){ .is_decided = TRUE, .cicp = cicp };
  if ((channels == 1 || is_srgb_gamut (gamut)) && tone.gamma == 0 && tone.table == NULL)
    return;

  cmsHPROFILE profile = make_profile (channels, gamut, tone);
  if (profile != NULL && is_hdr (cicp.transfer))
    cmsWriteRawTag (profile, CICP_TAG, tag, sizeof tag);
  color->profile = profile != NULL ? save_profile (profile) : NULL;
}

void
batch_color_offer_cicp (BatchColor *color, int channels, BatchCicp cicp)
{
  /* Viewers show the other standard-range curves as sRGB's. */
  static const double gammas[] = { [4] = 2.2, [5] = 2.8, [BATCH_TRANSFER_LINEAR] = 1, [17] = 2.6 };
  guint16 table[HDR_CURVE_POINTS];
  BatchTone tone = { (guint) cicp.transfer < G_N_ELEMENTS (gammas) ? gammas[cicp.transfer] : 0 };
  gboolean has_gamut =
      (guint) cicp.primaries < G_N_ELEMENTS (gamuts) && gamuts[cicp.primaries].white[1] > 0;
  gboolean has_curve = cicp.transfer != 0 && cicp.transfer != UNSPECIFIED;

  if (color->is_decided || (!has_gamut && !has_curve))
    return;
  cicp.primaries = has_gamut ? cicp.primaries : PRIMARIES_SRGB;
  cicp.transfer = has_curve ? cicp.transfer : BATCH_TRANSFER_SRGB;
  if (is_hdr (cicp.transfer))
    {
      fill_hdr_table (cicp.transfer, table);
      tone = (BatchTone){ 0, table, HDR_CURVE_POINTS };
    }
  derive (color, channels, &gamuts[cicp.primaries], tone, cicp);
}

void
batch_color_offer_gamut (BatchColor *color, int channels, const BatchGamut *gamut, BatchTone tone)
{
  if (color->is_decided || channels > 3)
    return;
  if (gamut == NULL || !(gamut->white[1] > 0))
    gamut = &gamuts[PRIMARIES_SRGB];
  /* A gamma of 2.2 is how programs say sRGB where they cannot give its curve. */
  if (tone.gamma < 0.1 || tone.gamma > 10
      || (fabs (tone.gamma - 2.2) < 0.03 && (channels == 1 || is_srgb_gamut (gamut))))
    tone.gamma = 0;
  derive (color, channels, gamut, tone, (BatchCicp){ 0 });
}

gboolean
batch_color_is_srgb (const BatchColor *color)
{
  static const guint8 samples[][3] = {
    { 0, 0, 0 },     { 8, 8, 8 },     { 32, 32, 32 },  { 128, 128, 128 }, { 255, 255, 255 },
    { 200, 60, 60 }, { 60, 200, 60 }, { 60, 60, 200 }, { 220, 220, 60 },
  };
  guint8 shown[G_N_ELEMENTS (samples)][3];
  cmsHPROFILE profile = open_profile (color->profile);

  if (profile == NULL)
    return TRUE;

  gboolean is_gray = cmsGetColorSpace (profile) == cmsSigGrayData;
  cmsHPROFILE srgb = cmsCreate_sRGBProfile ();
  cmsHTRANSFORM transform =
      cmsCreateTransform (profile, is_gray ? TYPE_GRAY_8 | EXTRA_SH (2) : TYPE_RGB_8, srgb,
                          TYPE_RGB_8, INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
  int error = 0;

  cmsCloseProfile (srgb);
  cmsCloseProfile (profile);
  /* Viewers that cannot use a profile show sRGB. */
  if (transform == NULL)
    return TRUE;
  cmsDoTransform (transform, samples, shown, G_N_ELEMENTS (samples));
  cmsDeleteTransform (transform);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    for (int c = 0; c < 3; c++)
      error = MAX (error, ABS (shown[i][c] - samples[i][is_gray ? 0 : c]));
  return error <= 1;
}

gboolean
batch_color_is_hdr (const BatchColor *color)
{
  return is_hdr (color->cicp.transfer);
}

void
batch_color_set_srgb_curve (BatchColor *color)
{
  static const cmsTagSignature primaries[] = { cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                               cmsSigBlueColorantTag };
  cmsHPROFILE linear = open_profile (color->profile);
  cmsHPROFILE encoded = make_profile (3, &gamuts[PRIMARIES_SRGB], (BatchTone){ 0 });

  for (gsize i = 0; linear != NULL && i < G_N_ELEMENTS (primaries); i++)
    if (cmsReadTag (linear, primaries[i]) != NULL)
      cmsWriteTag (encoded, primaries[i], cmsReadTag (linear, primaries[i]));
  cmsWriteTag (encoded, cmsSigChromaticityTag, NULL);
  g_clear_pointer (&linear, cmsCloseProfile);

  batch_color_clear (color);
  color->profile = save_profile (encoded);
  if (batch_color_is_srgb (color))
    batch_color_clear (color);
}

void
batch_color_set_srgb_profile (BatchColor *color, int channels)
{
  batch_color_clear (color);
  color->profile =
      save_profile (make_profile (channels, &gamuts[PRIMARIES_SRGB], (BatchTone){ 0 }));
}

void
batch_color_clear (BatchColor *color)
{
  g_bytes_unref (color->profile);
  g_bytes_unref (color->png_chunks);
  *color = (BatchColor){ 0 };
}
