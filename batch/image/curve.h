/* The curve that leads from a picture's encoded samples to light. */
#pragma once

#include "image/color.h"

#include <linseed.h>

typedef struct
{
  LinseedCurveFunc decode; /* NULL if the light says it all: the curve is linear or sRGB's */
  void *data;
} BatchCurve;

/* Sets the light too. */
BatchCurve batch_curve_find (const BatchColor *color, gboolean is_float, LinseedLight *light);
void batch_curve_apply (const BatchCurve *curve, LinseedImage *image);
void batch_curve_clear (BatchCurve *curve);
