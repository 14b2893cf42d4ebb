/* The curve that leads from a picture's encoded samples to light. */
#pragma once

#include "image/color.h"

#include <linseed.h>

typedef struct BatchCurve BatchCurve;

/* Sets the light, and returns NULL if that says it all: the curve is linear or sRGB's. */
BatchCurve *batch_curve_find (const BatchColor *color, gboolean is_float, LinseedLight *light);
/* For linseed_image_set_curve(). */
double batch_curve_decode (double encoded, void *curve);
