#include "report/plot/histogram.h"

#include <math.h>

#define BINS LINSEED_HISTOGRAM_BINS
#define RAMP_HEIGHT 8.0
#define QUARTERS 4

/* Colours that show on dark and on light. Gray and alpha take the ink. */
static void
use_channel (const Painter *painter, guint channel, guint channels, double strength)
{
  static const Color colors[] = { { 0.92, 0.26, 0.21 }, { 0.15, 0.68, 0.32 }, { 0.22, 0.5, 0.98 } };

  if (channels > 2 && channel < 3)
    cairo_set_source_rgba (painter->cr, colors[channel].red, colors[channel].green,
                           colors[channel].blue, strength);
  else
    painter_use_ink (painter, strength * (channel == 0 ? 0.9 : 0.55));
}

static double
height_of (const Histogram *histogram, guint channel, int bin)
{
  double count = (double) linseed_stats_get_histogram (histogram->statistics->stats, channel)[bin];

  return histogram->logarithmic ? log1p (count) : count;
}

static void
draw_channel (const Painter *painter, const Histogram *histogram, guint channel, Box plot,
              double tallest)
{
  guint channels = linseed_stats_get_channels (histogram->statistics->stats);
  double bottom = plot.y + plot.height;
  cairo_t *cr = painter->cr;

  cairo_move_to (cr, plot.x, bottom);
  for (int bin = 0; bin < BINS; bin++)
    {
      double top = bottom - round (plot.height * height_of (histogram, channel, bin) / tallest);

      cairo_line_to (cr, plot.x + round (plot.width * bin / BINS), top);
      cairo_line_to (cr, plot.x + round (plot.width * (bin + 1) / BINS), top);
    }
  cairo_line_to (cr, plot.x + plot.width, bottom);
  use_channel (painter, channel, channels, 0.25);
  cairo_fill_preserve (cr);
  use_channel (painter, channel, channels, 1);
  cairo_stroke (cr);
}

/* Grid lines, a ramp from black to white, and figures in samples. */
static void
draw_scale (const Painter *painter, LinseedSample sample, Box plot)
{
  double white = sample == LINSEED_SAMPLE_U8 ? 255 : sample == LINSEED_SAMPLE_U16 ? 65535 : 1;
  double bottom = plot.y + plot.height;
  cairo_pattern_t *ramp = cairo_pattern_create_linear (plot.x, 0, plot.x + plot.width, 0);

  cairo_pattern_add_color_stop_rgb (ramp, 0, 0, 0, 0);
  cairo_pattern_add_color_stop_rgb (ramp, 1, 1, 1, 1);
  cairo_set_source (painter->cr, ramp);
  cairo_pattern_destroy (ramp);
  cairo_rectangle (painter->cr, plot.x, bottom + 3, plot.width, RAMP_HEIGHT);
  cairo_fill (painter->cr);

  for (int i = 0; i <= QUARTERS; i++)
    {
      double x = plot.x + round (plot.width * i / QUARTERS);
      g_autofree char *figure =
          g_strdup_printf ("%g", MIN ((white + (white > 1)) * i / QUARTERS, white));

      painter_use_ink (painter, 0.2);
      painter_draw_line (painter, x, plot.y, x, bottom);
      painter_write (painter, x, bottom + 4 + RAMP_HEIGHT + LINE_HEIGHT / 2, plot.width / QUARTERS,
                     figure,
                     TEXT_FAINT
                         | (i == 0          ? TEXT_LEFT
                            : i == QUARTERS ? TEXT_RIGHT
                                            : TEXT_CENTRE));
    }
}

void
histogram_draw (const Painter *painter, const Histogram *histogram, Box box)
{
  guint channels = linseed_stats_get_channels (histogram->statistics->stats);
  /* On the middles of pixels, where a line is sharp. */
  Box plot = { box.x + 0.5, box.y + 0.5, box.width - 2,
               box.height - LINE_HEIGHT - RAMP_HEIGHT - 5 };
  double tallest = G_MINDOUBLE;

  for (guint c = 0; c < channels; c++)
    for (int bin = 0; bin < BINS && histogram->shown[c]; bin++)
      tallest = MAX (tallest, height_of (histogram, c, bin));

  cairo_set_line_width (painter->cr, 1);
  draw_scale (painter, histogram->statistics->sample, plot);
  for (guint c = 0; c < channels; c++)
    if (histogram->shown[c])
      draw_channel (painter, histogram, c, plot, tallest);
}
