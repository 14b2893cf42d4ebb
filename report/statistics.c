#include "config.h"

#include "report/statistics.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define SKETCH_BARS 16

static const struct
{
  const char *name, *label;
} channels[] = {
  { "red", N_ ("red") },     { "green", N_ ("green") }, { "blue", N_ ("blue") },
  { "alpha", N_ ("alpha") }, { "gray", N_ ("gray") },
};

static const struct
{
  LinseedStatistic which;
  const char *name, *label;
} figures[] = {
  { LINSEED_STATISTIC_MINIMUM, "minimum", N_ ("minimum") },
  { LINSEED_STATISTIC_MAXIMUM, "maximum", N_ ("maximum") },
  { LINSEED_STATISTIC_MEAN, "mean", N_ ("mean") },
  /* TRANSLATORS: the standard deviation. */
  { LINSEED_STATISTIC_DEVIATION, "deviation", N_ ("deviation") },
  { LINSEED_STATISTIC_SUM, "sum", N_ ("sum") },
};

void
statistics_clear (Statistics *statistics)
{
  g_clear_pointer (&statistics->stats, linseed_stats_free);
}

static guint
find_channel (const Statistics *statistics, guint channel)
{
  return linseed_stats_get_channels (statistics->stats) > 2 ? channel : 4 - channel;
}

static const char *
channel_label (const Statistics *statistics, guint channel)
{
  return _ (channels[find_channel (statistics, channel)].label);
}

char *
statistics_describe (const Statistics *statistics)
{
  const LinseedStats *stats = statistics->stats;
  const char *ranges[] = {
    [LINSEED_SAMPLE_U8] = _ ("samples from 0 to 255"),
    [LINSEED_SAMPLE_U16] = _ ("samples from 0 to 65535"),
    [LINSEED_SAMPLE_FLOAT] = _ ("float samples, where white is 1"),
  };
  gulong pixels = linseed_stats_get_pixels (stats), left_out = 0;
  GString *text = g_string_new (NULL);

  for (guint c = 0; c < linseed_stats_get_channels (stats); c++)
    left_out += pixels - (gulong) linseed_stats_get (stats, c, LINSEED_STATISTIC_COUNT);
  g_string_printf (text, g_dngettext (GETTEXT_PACKAGE, "%lu pixel", "%lu pixels", pixels), pixels);
  g_string_append_printf (text, "; %s", ranges[statistics->sample]);
  if (statistics->light == LINSEED_LIGHT_LINEAR)
    g_string_append_printf (text, "; %s", _ ("linear light"));
  if (left_out > 0)
    g_string_append_printf (g_string_append (text, "; "),
                            g_dngettext (GETTEXT_PACKAGE, "%lu NaN or infinite sample left out",
                                         "%lu NaN or infinite samples left out", left_out),
                            left_out);
  return g_string_free (text, FALSE);
}

/* Whether the figure is a whole number, and which. */
static gboolean
get_whole (const Statistics *statistics, guint channel, LinseedStatistic which, guint64 *whole)
{
  double value = linseed_stats_get (statistics->stats, channel, which);

  if (statistics->sample == LINSEED_SAMPLE_FLOAT || isnan (value) || which == LINSEED_STATISTIC_MEAN
      || which == LINSEED_STATISTIC_DEVIATION)
    return FALSE;
  *whole = which == LINSEED_STATISTIC_SUM ? linseed_stats_get_exact_sum (statistics->stats, channel)
                                          : (guint64) value;
  return TRUE;
}

static char *
spell_figure (const Statistics *statistics, guint channel, LinseedStatistic which)
{
  double value = linseed_stats_get (statistics->stats, channel, which);
  guint64 whole;

  if (get_whole (statistics, channel, which, &whole))
    return g_strdup_printf ("%" G_GUINT64_FORMAT, whole);
  if (isnan (value))
    return g_strdup ("-");
  return g_strdup_printf (statistics->sample == LINSEED_SAMPLE_FLOAT ? "%.7g" : "%.3f", value);
}

/* Only an empty bar is a dot. */
static char *
sketch_histogram (const guint64 *histogram)
{
  static const char *const heights[] = { "·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
  double bars[SKETCH_BARS] = { 0 }, tallest = 1;
  GString *text = g_string_new (NULL);

  for (int bin = 0; bin < LINSEED_HISTOGRAM_BINS; bin++)
    {
      double *bar = &bars[bin * SKETCH_BARS / LINSEED_HISTOGRAM_BINS];

      *bar += (double) histogram[bin];
      tallest = MAX (tallest, *bar);
    }
  for (int i = 0; i < SKETCH_BARS; i++)
    g_string_append (text, heights[(int) ceil (bars[i] / tallest * 8)]);
  return g_string_free (text, FALSE);
}

Table *
statistics_to_table (const Statistics *statistics)
{
  Table *table = table_new (1);

  g_strv_builder_add (table->row, _ ("channel"));
  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    g_strv_builder_add (table->row, _ (figures[i].label));
  g_strv_builder_add (table->row, _ ("histogram"));
  table_end_row (table);

  for (guint c = 0; c < linseed_stats_get_channels (statistics->stats); c++)
    {
      g_strv_builder_add (table->row, channel_label (statistics, c));
      for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
        table_take (table, spell_figure (statistics, c, figures[i].which));
      table_take (table, sketch_histogram (linseed_stats_get_histogram (statistics->stats, c)));
      table_end_row (table);
    }
  return table;
}

static void
channel_to_json (const Statistics *statistics, guint channel, JsonObject *object)
{
  const LinseedStats *stats = statistics->stats;

  json_object_set_string_member (object, "name", channels[find_channel (statistics, channel)].name);
  json_object_set_int_member (object, "count",
                              (gint64) linseed_stats_get (stats, channel, LINSEED_STATISTIC_COUNT));
  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      double value = linseed_stats_get (stats, channel, figures[i].which);
      guint64 whole;

      if (get_whole (statistics, channel, figures[i].which, &whole))
        json_object_set_int_member (object, figures[i].name, (gint64) whole);
      else if (isnan (value))
        json_object_set_null_member (object, figures[i].name);
      else
        json_object_set_double_member (object, figures[i].name, value);
    }

  JsonArray *histogram = report_json_add_array (object, "histogram");

  for (int bin = 0; bin < LINSEED_HISTOGRAM_BINS; bin++)
    json_array_add_int_element (histogram,
                                (gint64) linseed_stats_get_histogram (stats, channel)[bin]);
}

void
statistics_to_json (const Statistics *statistics, JsonObject *object)
{
  static const char *const samples[] = {
    [LINSEED_SAMPLE_U8] = "u8",
    [LINSEED_SAMPLE_U16] = "u16",
    [LINSEED_SAMPLE_FLOAT] = "float",
  };
  const LinseedStats *stats = statistics->stats;

  json_object_set_string_member (object, "device",
                                 linseed_device_get_name (linseed_stats_get_device (stats)));
  json_object_set_string_member (object, "sample", samples[statistics->sample]);
  json_object_set_string_member (object, "light",
                                 statistics->light == LINSEED_LIGHT_LINEAR ? "linear" : "encoded");
  json_object_set_int_member (object, "pixels", (gint64) linseed_stats_get_pixels (stats));

  JsonArray *list = report_json_add_array (object, "channels");

  for (guint c = 0; c < linseed_stats_get_channels (stats); c++)
    channel_to_json (statistics, c, report_json_add_object (list));
}
