/* The filters, and what they share. */
#pragma once

#include "filter.h"
#include "pixel.h"

extern const LinseedFilter ls_oil_paint_filter;
extern const LinseedFilter ls_gaussian_blur_filter;
extern const LinseedFilter ls_sobel_filter;

/* The choices of every "light" setting. */
extern const LsChoice ls_light_choices[];

enum
{
  LS_LIGHT_LINEAR,
  LS_LIGHT_ENCODED,
};

/* Adds the passes that blur the working values of the plan's last plane. The result has the given
 * format: the image's own, or LS_WORKING. */
void ls_plan_gaussian (LsPlan *plan, LsWorking working, double sigma_x, double sigma_y,
                       LsFormat result);
