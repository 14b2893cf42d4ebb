/* Random pictures and recipes for differential tests. */
#include "common/pixel.h"
#include "recipe/filter.h"
#include "selftest/differential.h"

LsFormat
ls_format_at (guint index)
{
  return (LsFormat){ (int) index / 4 % 3, (int) index % 4 + 1, (int) index / 12 % 2 };
}

/* Black and white are likelier than any other value: they are where sums overflow. */
static float
random_value (GRand *rand)
{
  return ls_clip ((float) g_rand_double_range (rand, -0.1, 1.1), 1);
}

typedef enum
{
  NOISE,
  PATCHES,
  RAMP,
  WHITE,
  CUT_OUT,
  ONE_HOLE,
} Pattern;

static void
fill_channel (GRand *rand, const LsPlane *plane, int channel, Pattern pattern, float scale)
{
  LsLayout layout = plane->layout;
  int patch = g_rand_int_range (rand, 2, 24);
  int hole = g_rand_int_range (rand, 0, layout.width * layout.height);
  float shades[7];

  for (guint i = 0; i < G_N_ELEMENTS (shades); i++)
    shades[i] = random_value (rand);
  for (int y = 0; y < layout.height; y++)
    for (int x = 0; x < layout.width; x++)
      {
        LsPixel pixel = ls_load_pixel (plane, x, y);
        float shade = shades[(x / patch + y / patch * 3) % 7];
        float value = pattern == NOISE      ? random_value (rand)
                      : pattern == PATCHES  ? shade
                      : pattern == RAMP     ? fmodf (shades[0] + (float) (x + 2 * y) / 700, 1)
                      : pattern == CUT_OUT  ? (float) (shade > 0.5f)
                      : pattern == ONE_HOLE ? (float) (y * layout.width + x != hole)
                                            : 1;

        pixel.c[channel] = ls_value_sample (value * scale, layout.format);
        ls_store_pixel (plane, x, y, pixel);
      }
}

LinseedImage *
ls_random_image (GRand *rand, LsShape shape)
{
  static const Pattern colors[] = { NOISE, NOISE, NOISE, PATCHES, PATCHES, RAMP, RAMP, WHITE };
  static const Pattern alphas[] = { WHITE, ONE_HOLE, CUT_OUT, NOISE, NOISE, RAMP };
  LsFormat format = shape.format;
  int padding = g_rand_int_range (rand, 0, 4) * ls_sample_size (format);
  int stride = shape.width * ls_pixel_stride (format) + padding;
  /* The last row ends with the memory, where a sanitizer sees any step too far. */
  gsize size = (gsize) stride * shape.height;
  guint8 *memory = memset (ls_allocate (size, NULL), 0, size);
  LsPlane plane = ls_whole_plane (shape, memory + padding, stride);
  Pattern color = colors[g_rand_int_range (rand, 0, G_N_ELEMENTS (colors))];
  Pattern alpha = alphas[g_rand_int_range (rand, 0, G_N_ELEMENTS (alphas))];
  float brightest = format.sample == LS_FLOAT && g_rand_boolean (rand) ? 3 : ls_full (format);

  for (int c = 0; c < format.channels; c++)
    if (c < ls_colors (format))
      fill_channel (rand, &plane, c, color, brightest);
    else
      fill_channel (rand, &plane, c, alpha, ls_full (format));

  LinseedImage *image =
      linseed_image_new_from_memory (shape.width, shape.height, format.channels, format.sample,
                                     format.linear, plane.pixels, stride, NULL);

  image->owned = memory;
  return image;
}

static double
random_number (GRand *rand, const LinseedSetting *setting, double largest_size)
{
  double least = setting->min;
  double most = linseed_setting_get_maximum (setting);

  if (setting->kind == LINSEED_SETTING_SWITCH || setting->kind == LINSEED_SETTING_CHOICE)
    return g_rand_int_range (rand, 0, (int) most + 1);
  if (setting->kind == LINSEED_SETTING_SIZE)
    most = MIN (most, largest_size);

  /* A little beyond both ends, so that the limits themselves come up. */
  double number = least - 1 + pow (most - least + 1, g_rand_double_range (rand, -0.05, 1.05));

  return CLAMP (setting->is_integer ? round (number) : round (number * 100) / 100, least, most);
}

const LinseedFilter *
ls_random_filter (GRand *rand)
{
  int count = 0;

  while (linseed_filter_at (count) != NULL)
    count++;
  return linseed_filter_at (g_rand_int_range (rand, 0, count));
}

void
ls_random_step (GRand *rand, LinseedRecipe *recipe, const LinseedFilter *filter,
                double largest_size)
{
  guint step = 0;

  while (linseed_recipe_filter_at (recipe, step) != NULL)
    step++;
  linseed_recipe_append (recipe, filter->name, NULL);
  for (const LinseedSetting *setting = filter->settings; setting->name != NULL; setting++)
    if (setting == filter->settings
        || (setting->role == LS_ROLE_FOCUS_SIZE ? g_rand_int_range (rand, 0, 8) == 0
                                                : g_rand_boolean (rand)))
      linseed_recipe_set_number (recipe, step, setting->name,
                                 random_number (rand, setting, largest_size), LINSEED_UNIT_PIXELS,
                                 NULL);
}

LsShape
ls_random_shape (GRand *rand, LsFormat format, const LinseedRecipe *recipe, int max_pixels)
{
  g_autoptr (LsPlan) plan = ls_recipe_plan (recipe, &(LinseedImage){ { format, 100, 100 } });

  /* "serial" may visit a pass's whole window for every pixel, though not whole rows or columns. */
  for (guint i = 1; i < plan->passes->len; i++)
    {
      const LsInput *in = ((const LsPass *) plan->passes->pdata[i])->in;
      double window =
          (in->across.last - in->across.first + 1.0) * (in->down.last - in->down.first + 1.0);

      if (MAX (in->across.last, in->down.last) < LS_WHOLE.last)
        max_pixels = (int) CLAMP (3e7 / window, 1, max_pixels);
    }

  int kind = g_rand_int_range (rand, 0, 16);
  int pixels = kind == 0 ? 1 : (int) pow (max_pixels, g_rand_double_range (rand, 0.5, 1));
  int width = kind == 1   ? 1
              : kind == 2 ? MIN (pixels, 3000)
                          : (int) pow (pixels, g_rand_double_range (rand, 0.3, 0.8));

  return (LsShape){ format, width, kind == 2 ? 1 : MIN (pixels / width, 1500) };
}
