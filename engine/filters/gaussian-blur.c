#include "filters/filters.h"

enum
{
  SIGMA,
  SIGMA_Y,
  LIGHT,
};

static const LinseedSetting settings[] = {
  { .name = "sigma",
    .label = N_ ("_Size"),
    .help = N_ ("The standard deviation of the blur"),
    .kind = LINSEED_SETTING_SIZE,
    .fallback = "1.5",
    .max = 1500,
    .slider_max = 100 },
  { .name = "sigma-y",
    .label = N_ ("_Vertical size"),
    .help = N_ ("The standard deviation up and down, where it differs from that across"),
    .kind = LINSEED_SETTING_SIZE,
    .leader = "sigma",
    .max = 1500,
    .slider_max = 100 },
  LS_BLUR_LIGHT_SETTING,
  { 0 },
};

static void
plan_gaussian_blur (LsPlan *plan, const double *values)
{
  LsFormat format = ls_plan_last (plan)->out.format;
  LsWorking working = { .linear = values[LIGHT] == LS_LIGHT_LINEAR,
                        .channels = format.channels,
                        .rough = TRUE };

  if (values[SIGMA] > 0 || values[SIGMA_Y] > 0)
    ls_plan_gaussian (plan, working, values[SIGMA], values[SIGMA_Y], format);
}

static void
orient (LsValue *values, int orientation)
{
  LsValue across = values[SIGMA];

  if (orientation < 5 || !values[SIGMA_Y].is_set)
    return;
  if (!across.is_set)
    ls_value_parse (&across, &settings[SIGMA], settings[SIGMA].fallback, NULL);
  values[SIGMA] = values[SIGMA_Y];
  values[SIGMA_Y] = across;
}

const LinseedFilter ls_gaussian_blur_filter = {
  .name = "gaussian-blur",
  .label = N_ ("_Gaussian Blur"),
  .help = N_ ("Soften the picture, at nearly the same speed for any size"),
  .settings = settings,
  .plan = plan_gaussian_blur,
  .orient = orient,
};
