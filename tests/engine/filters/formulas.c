#include "formulas.h"

#include "common/pixel.h"

#include <stdlib.h>

static Picture *
picture_new (LsShape shape)
{
  Picture *picture = g_new (Picture, 1);

  picture->shape = shape;
  picture->samples = g_new0 (double, (gsize) shape.width *shape.height * 4);
  return picture;
}

void
picture_free (Picture *picture)
{
  g_free (picture->samples);
  g_free (picture);
}

double *
picture_at (const Picture *picture, int x, int y)
{
  return picture->samples
         + 4
               * (CLAMP (y, 0, picture->shape.height - 1) * picture->shape.width
                  + CLAMP (x, 0, picture->shape.width - 1));
}

Picture *
picture_from_image (const LinseedImage *image)
{
  Picture *picture = picture_new (image->shape);
  LsFormat format = image->shape.format;

  for (int y = 0; y < image->shape.height; y++)
    for (int i = 0; i < image->shape.width * format.channels; i++)
      {
        const void *row = image->pixels + y * image->stride;

        picture_at (picture, i / format.channels, y)[i % format.channels] =
            format.sample == LS_U8    ? ((const guint8 *) row)[i] / 255.0
            : format.sample == LS_U16 ? ((const guint16 *) row)[i] / 65535.0
                                      : ((const float *) row)[i];
      }
  return picture;
}

Picture *
picture_render (const char *device, const LinseedRecipe *recipe, LinseedImage *image)
{
  LsShape shape = image->shape;
  g_autoptr (GError) error = NULL;
  g_autoptr (LinseedEngine) engine = linseed_engine_new (device, NULL);
  g_autoptr (LinseedJob) job = linseed_job_new (engine, recipe, image, NULL);
  g_autoptr (LinseedImage) result =
      ls_image_new_blank (shape.width, shape.height, shape.format.channels, shape.format.sample,
                          shape.format.linear, NULL);

  linseed_job_render (job, 0, 0, shape.width, shape.height, result->owned, result->stride, &error);
  g_assert_no_error (error);
  return picture_from_image (result);
}

Picture *
picture_run (const char *device, const char *text, LinseedImage *image)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);

  g_assert_nonnull (recipe);
  return picture_render (device, recipe, image);
}

LinseedImage *
image_from_function (LsShape shape, double (*sample) (int x, int y, int channel))
{
  LsFormat format = shape.format;
  LinseedImage *image = ls_image_new_blank (shape.width, shape.height, format.channels,
                                            format.sample, format.linear, NULL);
  LsPlane plane = ls_whole_plane (shape, image->owned, image->stride);

  for (int y = 0; y < shape.height; y++)
    for (int x = 0; x < shape.width; x++)
      {
        LsPixel pixel = { 0 };

        for (int c = 0; c < format.channels; c++)
          pixel.c[c] = ls_value_sample ((float) (sample (x, y, c) * ls_full (format)), format);
        ls_store_pixel (&plane, x, y, pixel);
      }
  return image;
}

double
srgb_encode (double linear)
{
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow (linear, 1 / 2.4) - 0.055;
}

double
srgb_decode (double encoded)
{
  return encoded <= 0.04045 ? encoded / 12.92 : pow ((encoded + 0.055) / 1.055, 2.4);
}

static double
relight (double value, gboolean from_linear, gboolean to_linear)
{
  return from_linear == to_linear ? value : to_linear ? srgb_decode (value) : srgb_encode (value);
}

static double
setting (const Picture *in, const LinseedRecipe *recipe, const char *name)
{
  return linseed_recipe_resolve (recipe, 0, name, in->shape.width, in->shape.height);
}

static double
alpha_of (const double *pixel, LsFormat format)
{
  return ls_has_alpha (format) ? pixel[format.channels - 1] : 1;
}

/* From encoded samples rounded to whole numbers up to full. */
static int
brightness (const double *pixel, LsFormat format, int full)
{
  int samples[3] = { 0 };

  for (int c = 0; c < ls_colors (format); c++)
    samples[c] = (int) floor (relight (CLAMP (pixel[c], 0, 1), format.linear, FALSE) * full + 0.5);
  return format.channels < 3 ? samples[0]
                             : (77 * samples[0] + 150 * samples[1] + 29 * samples[2] + 128) >> 8;
}

Picture *
formula_oil_paint (const Picture *in, const LinseedRecipe *recipe)
{
  LsFormat format = in->shape.format;
  int radius = (int) setting (in, recipe, "radius");
  int levels = (int) setting (in, recipe, "levels");
  double full = format.sample == LS_U8 ? 255 : 65535;
  g_autoptr (Picture) bins = picture_new (in->shape);
  Picture *out = picture_new (in->shape);

  for (int i = 0; i < in->shape.width * in->shape.height; i++)
    bins->samples[4 * i] = brightness (in->samples + 4 * i, format, 255) * levels >> 8;

  for (int y = 0; y < in->shape.height; y++)
    for (int x = 0; x < in->shape.width; x++)
      {
        double votes[256] = { 0 };
        double sums[256][3] = { 0 };
        int fullest = 0;

        for (int v = y - radius; v <= y + radius; v++)
          for (int u = x - radius; u <= x + radius; u++)
            {
              const double *pixel = picture_at (in, u, v);
              int bin = (int) *picture_at (bins, u, v);
              double weight = floor (alpha_of (pixel, format) * full + 0.5);

              votes[bin] += weight;
              for (int c = 0; c < ls_colors (format); c++)
                sums[bin][c] +=
                    weight
                    * (format.sample == LS_FLOAT ? pixel[c] * full : round (pixel[c] * full));
            }
        for (int bin = 0; bin < levels; bin++)
          fullest = votes[bin] > votes[fullest] ? bin : fullest;

        memcpy (picture_at (out, x, y), picture_at (in, x, y), 4 * sizeof (double));
        for (int c = 0; c < ls_colors (format) && votes[fullest] > 0; c++)
          {
            double mean = sums[fullest][c] / votes[fullest];

            picture_at (out, x, y)[c] =
                (format.sample == LS_FLOAT ? mean : floor (mean + 0.5)) / full;
          }
      }
  return out;
}

Picture *
formula_oilify (const Picture *in, const LinseedRecipe *recipe)
{
  static const double luminance[3] = { 0.22248840, 0.71690369, 0.06060791 };
  LsFormat format = in->shape.format;
  int radius = (int) setting (in, recipe, "radius");
  int levels = (int) setting (in, recipe, "levels");
  double exponent = setting (in, recipe, "exponent");
  g_autoptr (Picture) linear = picture_new (in->shape);
  Picture *out = picture_new (in->shape);

  /* The fourth channel is the bin. */
  for (int i = 0; i < 4 * in->shape.width * in->shape.height; i += 4)
    for (int c = 0; c < 3; c++)
      {
        linear->samples[i + c] =
            relight (in->samples[i + c % ls_colors (format)], format.linear, TRUE);
        linear->samples[i + 3] +=
            CLAMP (linear->samples[i + c], 0, 1) * luminance[c] * (levels - 1) * (1 + 1e-7);
      }

  for (int y = 0; y < in->shape.height; y++)
    for (int x = 0; x < in->shape.width; x++)
      {
        double bins[256][4] = { 0 };
        double blend[4] = { 0 };

        for (int dy = -radius; dy <= radius; dy++)
          for (int dx = -radius; dx <= radius; dx++)
            for (int c = 0; c < 4 && dx * dx + dy * dy <= radius * radius; c++)
              {
                const double *pixel = picture_at (linear, x + dx, y + dy);

                bins[(int) pixel[3]][c] +=
                    alpha_of (picture_at (in, x + dx, y + dy), format) * (c < 3 ? pixel[c] : 1);
              }
        for (int bin = 0; bin < levels; bin++)
          for (int c = 0; c < 4 && bins[bin][3] > 0; c++)
            blend[c] += pow (bins[bin][3], exponent - 1) * bins[bin][c];

        memcpy (picture_at (out, x, y), picture_at (in, x, y), 4 * sizeof (double));
        for (int c = 0; c < ls_colors (format) && blend[3] > 0; c++)
          picture_at (out, x, y)[c] = relight (blend[c] / blend[3], TRUE, format.linear);
      }
  return out;
}

/* An infinite sigma makes a box. */
static void
blur_along (Picture *picture, double sigma, int radius, int step_x, int step_y)
{
  gsize size = sizeof (double) * 4 * picture->shape.width * picture->shape.height;
  g_autofree double *weights = g_new (double, radius + 1);
  g_autofree double *before = g_memdup2 (picture->samples, size);
  Picture in = { picture->shape, before };
  double total = weights[0] = 1;

  for (int k = 1; k <= radius; k++)
    total += 2 * (weights[k] = exp (-0.5 * k * k / (sigma * sigma)));
  memset (picture->samples, 0, size);
  for (int y = 0; y < in.shape.height; y++)
    for (int x = 0; x < in.shape.width; x++)
      for (int k = -radius; k <= radius; k++)
        {
          const double *from = picture_at (&in, x + k * step_x, y + k * step_y);
          double *to = picture_at (picture, x, y);

          for (int c = 0; c < 4; c++)
            to[c] += from[c] * (weights[abs (k)] / total);
        }
}

static Picture *
blurred_values (const Picture *in, gboolean linear, gboolean gray, double sigma_x, double sigma_y)
{
  LsFormat format = in->shape.format;
  int full = format.sample == LS_U8 && !format.linear ? 255 : 65535;
  Picture *values = picture_new (in->shape);

  for (int i = 0; i < 4 * in->shape.width * in->shape.height; i += 4)
    {
      const double *pixel = in->samples + i;

      values->samples[i + format.channels - 1] = alpha_of (pixel, format);
      for (int c = 0; c < ls_colors (format); c++)
        values->samples[i + c] =
            alpha_of (pixel, format)
            * (gray ? relight ((double) brightness (pixel, format, full) / full, FALSE, linear)
                    : relight (pixel[c], format.linear, linear));
    }
  blur_along (values, sigma_x, (int) ceil (7 * sigma_x), 1, 0);
  blur_along (values, sigma_y, (int) ceil (7 * sigma_y), 0, 1);
  return values;
}

static Picture *
undo_values (Picture *values, gboolean linear)
{
  LsFormat format = values->shape.format;

  for (int i = 0; i < 4 * values->shape.width * values->shape.height; i += 4)
    for (int c = 0; c < ls_colors (format); c++)
      values->samples[i + c] =
          relight (values->samples[i + c] / MAX (alpha_of (values->samples + i, format), 1e-300),
                   linear, format.linear);
  return values;
}

static double
ellipse_at (const Picture *in, const LinseedRecipe *recipe, int x, int y)
{
  double across = (x + 0.5) / in->shape.width - setting (in, recipe, "focus-x");
  double down = (y + 0.5) / in->shape.height - setting (in, recipe, "focus-y");
  double distance = hypot (across, down) / (setting (in, recipe, "focus-size") / 2);
  double left = CLAMP ((1.6 * 1.6 - distance * distance) / (1.6 * 1.6 - 1), 0, 1);

  return left * left * (3 - 2 * left);
}

static Picture *
blur_around_subject (const Picture *in, const LinseedRecipe *recipe, gboolean linear)
{
  Picture *values = blurred_values (in, linear, FALSE, 0, 0);
  g_autoptr (Picture) sums = picture_new (in->shape);
  g_autoptr (Picture) totals = picture_new (in->shape);
  int width = in->shape.width, count = 4 * width * in->shape.height;

  for (int i = 0; i < count; i++)
    {
      totals->samples[i] = 1 - ellipse_at (in, recipe, i / 4 % width, i / 4 / width);
      sums->samples[i] = values->samples[i] * totals->samples[i];
    }
  for (int down = 0; down < 2; down++)
    {
      double sigma = setting (in, recipe, down ? "sigma-y" : "sigma");

      blur_along (sums, sigma, (int) ceil (7 * sigma), !down, down);
      blur_along (totals, sigma, (int) ceil (7 * sigma), !down, down);
    }
  for (int i = 0; i < count; i++)
    {
      double focus = ellipse_at (in, recipe, i / 4 % width, i / 4 / width);

      if (focus < 1)
        values->samples[i] =
            focus * values->samples[i] + (1 - focus) * sums->samples[i] / totals->samples[i];
    }
  return values;
}

Picture *
formula_gaussian_blur (const Picture *in, const LinseedRecipe *recipe)
{
  gboolean linear = setting (in, recipe, "light") == 0;

  return undo_values (setting (in, recipe, "focus-size") > 0
                          ? blur_around_subject (in, recipe, linear)
                          : blurred_values (in, linear, FALSE, setting (in, recipe, "sigma"),
                                            setting (in, recipe, "sigma-y")),
                      linear);
}

Picture *
formula_box_blur (const Picture *in, const LinseedRecipe *recipe)
{
  gboolean linear = setting (in, recipe, "light") == 0;
  Picture *values = blurred_values (in, linear, FALSE, 0, 0);

  for (int down = 0; down < 2; down++)
    blur_along (values, INFINITY, (int) setting (in, recipe, "radius"), !down, down);
  return undo_values (values, linear);
}

double
formula_sobel_gain (const LinseedRecipe *recipe)
{
  double spread = linseed_recipe_get_number (recipe, 0, "smooth", NULL) * sqrt (G_PI / 2);

  return linseed_recipe_get_number (recipe, 0, "gain", NULL)
         * (linseed_recipe_get_number (recipe, 0, "normalize", NULL) != 0 ? MAX (spread, 1) : 1);
}

Picture *
formula_sobel (const Picture *in, const LinseedRecipe *recipe)
{
  LsFormat format = in->shape.format;
  gboolean linear = setting (in, recipe, "light") == 0;
  gboolean invert = setting (in, recipe, "invert") != 0;
  int direction = (int) setting (in, recipe, "direction");
  double gain = formula_sobel_gain (recipe);
  double smooth = setting (in, recipe, "smooth");
  g_autoptr (Picture) values =
      blurred_values (in, linear, setting (in, recipe, "gray") != 0, smooth, smooth);
  Picture *out = picture_new (in->shape);

  for (int y = 0; y < in->shape.height; y++)
    for (int x = 0; x < in->shape.width; x++)
      {
        memcpy (picture_at (out, x, y), picture_at (in, x, y), 4 * sizeof (double));
        for (int c = 0; c < ls_colors (format); c++)
          {
            double gx = 0, gy = 0, ceiling = 1;

            for (int k = -1; k <= 1; k++)
              {
                gx +=
                    (2 - abs (k))
                    * (picture_at (values, x + 1, y + k)[c] - picture_at (values, x - 1, y + k)[c]);
                gy +=
                    (2 - abs (k))
                    * (picture_at (values, x + k, y + 1)[c] - picture_at (values, x + k, y - 1)[c]);
              }

            for (int k = 0; k < 9 && !invert; k++)
              if (k != 4)
                ceiling =
                    MAX (ceiling, fabs (picture_at (values, x + k % 3 - 1, y + k / 3 - 1)[c]));

            double length = hypot (direction == 2 ? 0 : gx, direction == 1 ? 0 : gy);
            double edge = relight (MIN (gain * length, ceiling), linear, FALSE);

            picture_at (out, x, y)[c] = relight (invert ? 1 - edge : edge, FALSE, format.linear);
          }
      }
  return out;
}

/* An integer holds no more than the range. */
static double
stored_value (double encoded, LsFormat format)
{
  return relight (format.sample == LS_FLOAT ? encoded : CLAMP (encoded, 0, 1), FALSE,
                  format.linear);
}

Picture *
formula_surface_blur (const Picture *in, const LinseedRecipe *recipe)
{
  LsFormat format = in->shape.format;
  int radius = (int) setting (in, recipe, "radius");
  double slope = 255 / (2.5 * setting (in, recipe, "threshold"));
  g_autoptr (Picture) encoded = picture_new (in->shape);
  Picture *out = picture_new (in->shape);

  for (int i = 0; i < 4 * in->shape.width * in->shape.height; i++)
    encoded->samples[i] = i % 4 == 3 ? alpha_of (in->samples + i - 3, format)
                                     : relight (in->samples[i], format.linear, FALSE);

  for (int y = 0; y < in->shape.height; y++)
    for (int x = 0; x < in->shape.width; x++)
      {
        const double *own = picture_at (encoded, x, y);
        double sums[3] = { 0 }, totals[3] = { 0 };

        for (int v = y - radius; v <= y + radius; v++)
          for (int u = x - radius; u <= x + radius; u++)
            {
              const double *tap = picture_at (encoded, u, v);

              for (int c = 0; c < ls_colors (format); c++)
                {
                  double weight = tap[3] * MAX (1 - fabs (tap[c] - own[c]) * slope, 0);

                  sums[c] += weight * tap[c];
                  totals[c] += weight;
                }
            }
        memcpy (picture_at (out, x, y), picture_at (in, x, y), 4 * sizeof (double));
        for (int c = 0; c < ls_colors (format); c++)
          if (totals[c] > 1e-12) /* less is the rounding of a weight that is 0 */
            picture_at (out, x, y)[c] = stored_value (sums[c] / totals[c], format);
      }
  return out;
}

Picture *
formula_sharpen (const Picture *in, const LinseedRecipe *recipe)
{
  LsFormat format = in->shape.format;
  double sigma = setting (in, recipe, "sigma"), amount = setting (in, recipe, "amount");
  double threshold = setting (in, recipe, "threshold") / 255;
  Picture *out = blurred_values (in, FALSE, FALSE, sigma, sigma);

  for (int i = 0; i < 4 * in->shape.width * in->shape.height; i += 4)
    {
      double spread = alpha_of (out->samples + i, format);

      if (ls_has_alpha (format))
        out->samples[i + format.channels - 1] = alpha_of (in->samples + i, format);
      for (int c = 0; c < ls_colors (format); c++)
        {
          double value = relight (in->samples[i + c], format.linear, FALSE);
          double detail = spread > 0 ? value - out->samples[i + c] / spread : 0;

          out->samples[i + c] = stored_value (
              value + amount * copysign (MAX (fabs (detail) - threshold, 0), detail), format);
        }
    }
  return out;
}
