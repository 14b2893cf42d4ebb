/* The curve that leads from samples to light under an ICC profile. The command and the plug-in both
 * ask here, so that they give the same picture. */
#pragma once

#include <linseed.h>

typedef struct IccCurve IccCurve;

/* Sets the light, and returns NULL if that says it all: the curve is linear or sRGB's, or the
 * profile cannot be read. Free with g_free(). */
IccCurve *icc_curve_new (GBytes *profile, LinseedLight *light);
/* For linseed_image_set_curve(), with the curve as its data. */
double icc_curve_decode (double encoded, void *data);
