/* Statistics against their definitions. The device is that in LINSEED_TEST_DEVICE, or else both of
 * the processor's. */
#include "common/pixel.h"
#include "devices/cpu/processor.h"
#include "each-device.h"
#include "selftest/differential.h"
#include "stats/stats.h"

static LinseedStats *
measure (gconstpointer engine, LinseedImage *image, LinseedImage *mask)
{
  g_autoptr (GError) error = NULL;
  LinseedStats *stats = linseed_stats_measure ((gpointer) engine, image, mask, NULL, NULL, &error);

  g_assert_no_error (error);
  return stats;
}

static void
assert_figure (const LinseedStats *stats, int channel, LinseedStatistic which, long double expected)
{
  g_assert_cmpfloat_with_epsilon (linseed_stats_get (stats, channel, which), (double) expected,
                                  1e-12 * fabs ((double) expected) + 1e-300);
}

static void
assert_channel (const LinseedStats *stats, int channel, const GArray *samples, LsFormat format)
{
  const float *values = (const float *) samples->data;
  double range = format.sample == LS_FLOAT ? 1 : ls_full (format) + 1;
  guint64 histogram[LINSEED_HISTOGRAM_BINS] = { 0 };
  long double sum = 0, squares = 0, least = INFINITY, most = -INFINITY;

  for (guint i = 0; i < samples->len; i++)
    {
      sum += values[i];
      least = MIN (least, values[i]);
      most = MAX (most, values[i]);
      histogram[(int) CLAMP (values[i] / range * 256, 0, 255)]++;
    }
  assert_figure (stats, channel, LINSEED_STATISTIC_COUNT, samples->len);
  assert_figure (stats, channel, LINSEED_STATISTIC_SUM, sum);
  g_assert_cmpuint (linseed_stats_get_exact_sum (stats, channel), ==,
                    format.sample == LS_FLOAT ? 0 : (guint64) sum);
  g_assert_cmpmem (linseed_stats_get_histogram (stats, channel), sizeof histogram, histogram,
                   sizeof histogram);
  if (samples->len == 0)
    {
      for (int which = LINSEED_STATISTIC_MEAN; which <= LINSEED_STATISTIC_MAXIMUM; which++)
        g_assert_true (isnan (linseed_stats_get (stats, channel, which)));
      return;
    }

  for (guint i = 0; i < samples->len; i++)
    squares += powl (values[i] - sum / samples->len, 2);
  assert_figure (stats, channel, LINSEED_STATISTIC_MEAN, sum / samples->len);
  assert_figure (stats, channel, LINSEED_STATISTIC_DEVIATION, sqrtl (squares / samples->len));
  assert_figure (stats, channel, LINSEED_STATISTIC_MINIMUM, least);
  assert_figure (stats, channel, LINSEED_STATISTIC_MAXIMUM, most);
}

static void
assert_defined (gconstpointer engine, LinseedImage *image, LinseedImage *mask)
{
  g_autoptr (LinseedStats) stats = measure (engine, image, mask);
  LsShape shape = image->shape;
  LsPlane plane = ls_whole_plane (shape, (gpointer) image->pixels, image->stride);

  g_assert_cmpuint (linseed_stats_get_channels (stats), ==, shape.format.channels);
  for (int c = 0; c < shape.format.channels; c++)
    {
      g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (float));
      guint64 pixels = 0;

      for (int y = 0; y < shape.height; y++)
        for (int x = 0; x < shape.width; x++)
          {
            float value = ls_sample_value (ls_load_pixel (&plane, x, y).c[c], shape.format);
            gboolean selected = mask == NULL || mask->pixels[y * mask->stride + x] >= 128;

            pixels += selected;
            if (selected && isfinite (value))
              g_array_append_val (samples, value);
          }
      g_assert_cmpuint (linseed_stats_get_pixels (stats), ==, pixels);
      assert_channel (stats, c, samples, shape.format);
    }
}

static void
test_definitions (gconstpointer engine)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < 2 * LS_N_FORMATS; i++)
    {
      LsShape shape = { ls_format_at (i), g_rand_int_range (rand, 1, 1200),
                        g_rand_int_range (rand, 1, 30) };
      g_autoptr (LinseedImage) image = ls_random_image (rand, shape);
      g_autoptr (LinseedImage) mask =
          ls_random_image (rand, (LsShape){ { LS_U8, 1 }, shape.width, shape.height });

      assert_defined (engine, image, i < LS_N_FORMATS ? NULL : mask);
    }
}

static void
test_odd_floats (gconstpointer engine)
{
  static const float rows[][6] = {
    { NAN, INFINITY, -INFINITY, -2, 0.5f, 7 },
    { NAN, -NAN, NAN, INFINITY, NAN, NAN },
    { 3e38f, 3e38f, -1e38f, 2e38f, 1e30f, 3e38f },
    { 1e-40f, 3e-45f, 0, -0.0f, 1e-38f, 2e-38f },
    { 1, 0x1.fffffep-1f, 0x1p-8f, 0x1.fffffep-9f, 0.5f, 0x1.fffffep-2f },
    { 0.3f, 0.3f, 0.3f, 0.3f, 0.3f, 0.3f },
    { 1000, 1000, 1000.0001f, 1000, 1000, 1000.0001f },
    { -1, -3, -0.25f, -1e-3f, -5, -1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (LinseedImage) image = linseed_image_new_from_memory (
          6, 1, 1, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_LINEAR, rows[i], sizeof rows[i], NULL);

      assert_defined (engine, image, NULL);
    }
}

static void
test_any_cut (gconstpointer engine)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (linseed_selftest_stats ((gpointer) engine, &error), >, 0);
  for (guint i = 0; i < LS_N_FORMATS * (ls_best_isa () + 1); i++)
    {
      g_autoptr (LinseedImage) image =
          ls_random_image (rand, (LsShape){ ls_format_at (i), 4100 + (int) i, 5 });

      ls_differential_test_stats (rand, (gpointer) engine, i / LS_N_FORMATS, image, &error);
      g_assert_no_error (error);
    }
}

typedef struct
{
  guint32 word; /* that fills every row */
  int pixel_size;
  int next_row, failing_row;
  gsize largest;
} Stream;

static gboolean
read_stream (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
             GError **error)
{
  Stream *stream = data;

  g_assert_cmpint (y, ==, stream->next_row);
  stream->next_row += height;
  stream->largest = MAX (stream->largest, height * stride);
  if (stream->failing_row > 0 && stream->next_row > stream->failing_row)
    {
      g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_IO, "the file ends early");
      return FALSE;
    }
  for (int row = 0; row < height; row++)
    for (int i = 0; i < width * stream->pixel_size / 4; i++)
      ((guint32 *) ((guint8 *) pixels + row * stride))[i] = stream->word;
  return TRUE;
}

static LinseedImage *
open_stream (Stream *stream, int side, LinseedSample sample)
{
  return linseed_image_new_from_reader (side, side, 1, sample, LINSEED_LIGHT_ENCODED, read_stream,
                                        stream, NULL);
}

static void
test_white (gconstpointer engine)
{
  Stream stream = { G_MAXUINT32, 2 };
  g_autoptr (LinseedImage) image = open_stream (&stream, 10000, LINSEED_SAMPLE_U16);
  g_autoptr (LinseedStats) stats = measure (engine, image, NULL);

  g_assert_cmpuint (linseed_stats_get_exact_sum (stats, 0), ==, 6553500000000);
  g_assert_cmpfloat (linseed_stats_get (stats, 0, LINSEED_STATISTIC_SUM), ==, 6553500000000);
  g_assert_cmpfloat (linseed_stats_get (stats, 0, LINSEED_STATISTIC_MEAN), ==, 65535);
  g_assert_cmpfloat (linseed_stats_get (stats, 0, LINSEED_STATISTIC_DEVIATION), ==, 0);
  g_assert_cmpuint (linseed_stats_get_histogram (stats, 0)[255], ==, 100000000);
  g_assert_cmpuint (stream.largest, <=, 16 << 20);
}

/* One sample apart, so that the deviation comes from sums of squares that fill their words. */
static void
test_full_parts (gconstpointer engine)
{
  for (LinseedSample sample = LINSEED_SAMPLE_U16; sample <= LINSEED_SAMPLE_FLOAT; sample++)
    {
      g_autoptr (LinseedImage) image = ls_image_new_blank (4096, 256, 1, sample, FALSE, NULL);
      guint32 *words = image->owned;
      double count = 4096 * 256, step = sample == LINSEED_SAMPLE_U16 ? 255 : 0x1p-9;

      for (gsize i = 0; i < 256 * image->stride / 4; i++)
        words[i] = sample == LINSEED_SAMPLE_U16 ? G_MAXUINT32 : 0x3f7fffff;
      words[0] -= sample == LINSEED_SAMPLE_U16 ? 255 : 1 << 15;

      g_autoptr (LinseedStats) stats = measure (engine, image, NULL);

      g_assert_cmpfloat_with_epsilon (linseed_stats_get (stats, 0, LINSEED_STATISTIC_DEVIATION),
                                      step * sqrt (count - 1) / count, step * 1e-9);
    }
}

static gboolean
stop_halfway (double fraction, void *reached)
{
  g_assert_cmpfloat (fraction, >=, *(double *) reached);
  *(double *) reached = fraction;
  return fraction < 0.5;
}

static void
test_limits (gconstpointer data)
{
  LinseedEngine *engine = (gpointer) data;
  LsLimits limits = ls_engine_get_limits (engine);
  Stream stream = { 0x01020304, 1 };
  g_autoptr (LinseedImage) image = open_stream (&stream, 2000, LINSEED_SAMPLE_U8);
  g_autoptr (GError) error = NULL;
  double reached = 0;

  limits.memory = 400 << 10;

  g_autoptr (LinseedStats) stats =
      ls_stats_measure (engine, &limits, image, NULL, &(LsProgress){ 0 }, &error);

  g_assert_no_error (error);
  assert_figure (stats, 0, LINSEED_STATISTIC_MEAN, 2.5);
  g_assert_cmpuint (stream.largest, <, limits.memory);

  stream.next_row = 0;
  g_assert_null (ls_stats_measure (engine, &limits, image, NULL,
                                   &(LsProgress){ .report = stop_halfway, .data = &reached },
                                   &error));
  g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_CANCELLED);
  g_assert_cmpfloat_with_epsilon (reached, 0.55, 0.06);
  g_clear_error (&error);

  stream = (Stream){ 0, 1, .failing_row = 1000 };
  g_assert_null (ls_stats_measure (engine, &limits, image, NULL, &(LsProgress){ 0 }, &error));
  g_assert_error (error, G_FILE_ERROR, G_FILE_ERROR_IO);
  g_clear_error (&error);

  limits.memory = 1000;
  g_assert_null (ls_stats_measure (engine, &limits, image, NULL, &(LsProgress){ 0 }, &error));
  g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY);
}

static void
test_wrong_masks (gconstpointer engine)
{
  static const int masks[][4] = {
    { 9, 8, 1, LS_U8 }, { 8, 7, 1, LS_U8 }, { 8, 8, 2, LS_U8 }, { 8, 8, 1, LS_U16 }
  };
  g_autoptr (LinseedImage) image = linseed_image_new_generated (8, 8, 3, 0, 0, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (masks); i++)
    {
      g_autoptr (LinseedImage) mask =
          linseed_image_new_generated (masks[i][0], masks[i][1], masks[i][2], masks[i][3], 0, NULL);
      g_autoptr (GError) error = NULL;

      g_assert_null (linseed_stats_measure ((gpointer) engine, image, mask, NULL, NULL, &error));
      g_assert_error (error, LINSEED_ERROR, LINSEED_ERROR_IMAGE);
    }
}

static void
test_phases (gconstpointer engine)
{
  g_autoptr (LinseedImage) image = linseed_image_new_generated (300, 200, 3, 0, 0, NULL);
  g_autoptr (LinseedStats) stats = measure (engine, image, NULL);

  g_assert_true (linseed_stats_get_device (stats) == ls_engine_get_device ((gpointer) engine));
  g_assert_cmpfloat (linseed_stats_get_milliseconds (stats, LINSEED_PHASE_TOTAL), >, 0);
  for (LinseedPhase phase = LINSEED_PHASE_UPLOAD; phase <= LINSEED_PHASE_DOWNLOAD; phase++)
    if (ls_engine_get_gpu ((gpointer) engine) != NULL)
      g_assert_cmpfloat (linseed_stats_get_milliseconds (stats, phase), >, 0);
    else
      g_assert_cmpfloat (linseed_stats_get_milliseconds (stats, phase), ==, -1);
}

int
main (int argc, char **argv)
{
  static const DeviceTest tests[] = {
    { "figures-follow-their-definitions", test_definitions },
    { "floats-of-any-size-count-but-not-nans", test_odd_floats },
    { "tiles-threads-and-vectors-change-no-bit", test_any_cut },
    { "100-megapixels-of-white-sum-exactly", test_white },
    { "no-sum-overflows", test_full_parts },
    { "budget-cancel-and-read-errors-are-heeded", test_limits },
    { "a-mask-of-another-shape-is-refused", test_wrong_masks },
    { "only-a-gpu-has-phases", test_phases },
  };

  g_test_init (&argc, &argv, NULL);
  return run_on_each_device ("stats", tests, G_N_ELEMENTS (tests));
}
