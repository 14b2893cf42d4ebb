/* The generator against its published answers, and the noise against its statistics. Limits are
 * 4.5 standard errors, and the seeds are fixed. */
#include "formulas.h"
#include "noise/formulas.h"
#include "selftest/differential.h"

#define SIDE 512
#define PIXELS (SIDE * SIDE)
#define LIMIT (4.5 / SIDE)

/* From the file kat_vectors of Random123, the authors' library: counter, key and answer. */
static void
test_known_answers (void)
{
  static const guint32 rows[][10] = {
    { 0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 },
    { ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd },
    { 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09,
      0x94fdcceb, 0x5001e420, 0x24126ea1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      const guint32 *row = rows[i];
      LsPhilox found = ls_philox ((LsPhilox){ { row[0], row[1], row[2], row[3] } }, row[4], row[5]);

      for (int k = 0; k < 4; k++)
        g_assert_cmphex ((guint32) found.w[k], ==, row[6 + k]);
    }
}

static Picture *
render_on (const char *text, LsFormat format, float shade)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);
  g_autoptr (LinseedImage) image =
      ls_image_new_blank (SIDE, SIDE, format.channels, format.sample, format.linear, NULL);
  LsPlane plane = ls_whole_plane (image->shape, image->owned, image->stride);
  int sample = ls_value_sample (shade * ls_full (format), format);

  for (int i = 0; i < PIXELS; i++)
    ls_store_pixel (&plane, i % SIDE, i / SIDE, (LsPixel){ { sample, sample, sample, sample } });
  return picture_render ("cpu", recipe, image);
}

/* Encoded floats of 0 become the random numbers themselves. */
static Picture *
draw (const char *settings)
{
  g_autofree char *text = g_strconcat ("noise --amount 1 ", settings, NULL);

  return render_on (text, (LsFormat){ LS_FLOAT, 3 }, 0);
}

/* Stored pictures depend on it: the first two pixels are cut from the first known answer. */
static void
test_stream (void)
{
  static const guint32 words[2][2] = { { 0x6627e8d5, 0xe169c58d }, { 0xbc57ac4c, 0x9b00dbd8 } };
  g_autoptr (Picture) uniform = draw ("--distribution uniform");

  for (int x = 0; x < 2; x++)
    {
      guint32 fields[3] = { words[x][0] >> 11, words[x][1] >> 11,
                            (words[x][0] & 2047) << 10 | (words[x][1] & 1023) };

      for (int c = 0; c < 3; c++)
        g_assert_cmpfloat (picture_at (uniform, x, 0)[c], ==,
                           ((fields[c] ^ 1 << 20) + 0.5) / (1 << 20) - 1);
    }
}

static void
test_far_pixels (void)
{
  const int last = 70000;
  g_autoptr (LinseedRecipe) recipe =
      linseed_recipe_parse ("noise --amount 1 --distribution uniform --seed 2147483647", NULL);

  for (int down = 0; down < 2; down++)
    {
      int x = down ? 0 : last, y = down ? last : 0;
      g_autoptr (LinseedImage) image =
          ls_image_new_blank (x + 1, y + 1, 1, LINSEED_SAMPLE_FLOAT, FALSE, NULL);

      memset (image->owned, 0, (y + 1) * image->stride);

      g_autoptr (Picture) found = picture_render ("cpu", recipe, image);
      guint32 word = ls_philox ((LsPhilox){ { x / 2, 0, y } }, G_MAXINT32, 0).w[0];

      g_assert_cmpfloat (*picture_at (found, x, y), ==,
                         ((word >> 11 ^ 1 << 20) + 0.5) / (1 << 20) - 1);
    }
}

static void
test_normal_quantiles (void)
{
  for (int i = 1; i < 1 << 21; i += 2)
    {
      float u = (float) i / (1 << 21), z = ls_noise_normal (u, ls_noise_rarity (u));

      g_assert_true (erf ((z - 3e-4) / G_SQRT2) < u && erf ((z + 3e-4) / G_SQRT2) > u);
      g_assert_true (ls_noise_normal (-u, ls_noise_rarity (-u)) == -z);
    }
}

static double
moment (const Picture *picture, int channel, int power)
{
  double sum = 0;

  for (int i = 0; i < PIXELS; i++)
    sum += pow (picture->samples[4 * i + channel], power);
  return sum / PIXELS;
}

/* Chi-squared over bins of equal chance, in its own standard deviations. */
static double
misfit (const Picture *picture, int channel, gboolean normal)
{
  enum
  {
    BINS = 200
  };
  double counts[BINS] = { 0 }, expected = (double) PIXELS / BINS, sum = 0;

  for (int i = 0; i < PIXELS; i++)
    {
      double value = picture->samples[4 * i + channel];
      double u = normal ? erf (value / G_SQRT2) : value;

      g_assert_cmpfloat (fabs (u), <, 1);
      counts[(int) ((u + 1) / 2 * BINS)]++;
    }
  for (int bin = 0; bin < BINS; bin++)
    sum += pow (counts[bin] - expected, 2) / expected;
  return fabs (sum - (BINS - 1)) / sqrt (2 * (BINS - 1));
}

static void
test_distributions (void)
{
  /* The moments from the 0th to the 8th. */
  static const double moments[2][9] = { { 1, 0, 1. / 3, 0, 1. / 5, 0, 1. / 7, 0, 1. / 9 },
                                        { 1, 0, 1, 0, 3, 0, 15, 0, 105 } };

  for (int normal = 0; normal < 2; normal++)
    {
      g_autoptr (Picture) picture = draw (normal ? "" : "--distribution uniform");
      const double *known = moments[normal];

      for (int c = 0; c < 3; c++)
        {
          for (int power = 1; power <= 4; power++)
            g_assert_cmpfloat_with_epsilon (moment (picture, c, power), known[power],
                                            LIMIT
                                                * sqrt (known[2 * power] - pow (known[power], 2)));
          g_assert_cmpfloat (misfit (picture, c, normal), <, 4.5);
        }
    }
}

/* Neither the values nor their squares go together. */
static void
assert_unrelated (const Picture *a, int channel_a, const Picture *b, int channel_b, int dx, int dy)
{
  double values = 0, squares = 0;

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      {
        double first = picture_at (a, x, y)[channel_a];
        double second = picture_at (b, (x + dx) & (SIDE - 1), (y + dy) & (SIDE - 1))[channel_b];

        values += first * second;
        squares += (first * first - 1) * (second * second - 1) / 2;
      }
  g_assert_cmpfloat (fabs (values) / PIXELS, <, LIMIT);
  g_assert_cmpfloat (fabs (squares) / PIXELS, <, LIMIT);
}

static void
test_no_correlation (void)
{
  static const int offsets[][2] = { { 0, 0 }, { 1, 0 },  { 2, 0 },  { 0, 1 },  { 0, 2 },
                                    { 1, 1 }, { -1, 1 }, { 16, 0 }, { 0, 64 }, { 256, 0 } };
  static const char *const seeds[] = { "--seed 1", "--seed 2", "--seed 1073741824" };
  g_autoptr (Picture) picture = draw ("");

  for (guint i = 0; i < G_N_ELEMENTS (offsets) * 9; i++)
    if (i / 9 > 0 || i % 3 != i / 3)
      assert_unrelated (picture, (int) i % 3, picture, (int) i / 3 % 3, offsets[i / 9][0],
                        offsets[i / 9][1]);
  for (guint k = 0; k < G_N_ELEMENTS (seeds); k++)
    {
      g_autoptr (Picture) other = draw (seeds[k]);

      for (guint i = 0; i < G_N_ELEMENTS (offsets); i++)
        assert_unrelated (picture, (int) i % 3, other, (int) i % 3, offsets[i][0], offsets[i][1]);
    }
}

static void
test_every_format (void)
{
  g_autoptr (Picture) z = draw ("--seed 7");

  for (guint i = 0; i < LS_N_FORMATS; i++)
    {
      LsFormat format = ls_format_at (i);
      gboolean gray = i % 5 == 0;
      g_autoptr (Picture) found =
          render_on (gray ? "noise --seed 7 --amount 0.3 --gray" : "noise --seed 7 --amount 0.3",
                     format, 0.4f);
      double encoded = format.linear ? srgb_encode (0.4) : 0.4;
      double tolerance = format.sample == LS_FLOAT ? 1e-5 : 0.6 / ls_full (format);

      for (int at = 0; at < 4 * PIXELS; at += 4 * 7)
        for (int c = 0; c < format.channels; c++)
          {
            double expected = encoded + 0.3 * z->samples[at + (gray ? 0 : c % 3)];

            expected = format.linear ? srgb_decode (expected) : expected;
            expected = format.sample == LS_FLOAT ? expected : CLAMP (expected, 0, 1);
            g_assert_cmpfloat_with_epsilon (found->samples[at + c],
                                            c < ls_colors (format) ? expected : 0.4, tolerance);
          }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/noise/philox-gives-the-published-answers", test_known_answers);
  g_test_add_func ("/noise/pixels-own-fixed-bits-of-the-stream", test_stream);
  g_test_add_func ("/noise/the-whole-position-and-seed-count", test_far_pixels);
  g_test_add_func ("/noise/every-normal-number-is-at-its-quantile", test_normal_quantiles);
  g_test_add_func ("/noise/has-the-right-moments-and-shape", test_distributions);
  g_test_add_func ("/noise/neighbours-channels-and-seeds-are-unrelated", test_no_correlation);
  g_test_add_func ("/noise/is-added-to-encoded-colour-in-every-format", test_every_format);
  return g_test_run ();
}
