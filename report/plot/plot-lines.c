/* The sweeps: time over image size, and time over block size. */
#include "config.h"

#include "report/plot/axis.h"
#include "report/plot/painter.h"
#include "report/plot/plot.h"
#include "report/text.h"
#include "report/timing/results.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Above the plot of blocks, for the sizes that cannot be taken. */
#define REFUSALS (LINE_HEIGHT + SPACE)

typedef struct
{
  const Painter *painter;
  Legend legend;
  Box area;           /* between the axes */
  double least, most; /* of the times */
  gboolean has_estimates;
} Plot;

/* The legend is drawn first, in the top of the box. */
static Plot
plot_in (const Painter *painter, Box box)
{
  return (Plot){ painter,
                 { painter, { box.x, box.y, box.width, box.height / 2 } },
                 .least = G_MAXDOUBLE };
}

/* The axes get what the legend has left, but for space for the last figure's overhang. */
static void
place_area (Plot *plot, Box box, double headroom)
{
  double top = legend_height (&plot->legend) + headroom;

  plot->area = (Box){ box.x + AXIS_WIDTH, box.y + top, box.width - AXIS_WIDTH - 3 * SPACE,
                      box.height - top - AXIS_DEPTH };
}

static void
take_in (Plot *plot, const Measurement *result, double time)
{
  plot->least = MIN (plot->least, time);
  plot->most = MAX (plot->most, time);
  plot->has_estimates |= measurement_is_estimate (result);
}

static void
join (const Painter *painter, guint style, double x0, double y0, double x1, double y1,
      gboolean dashed)
{
  cairo_save (painter->cr);
  painter_use_color (painter, style);
  cairo_set_line_width (painter->cr, 2);
  cairo_set_dash (painter->cr, &(double){ 4 }, dashed ? 1 : 0, 0);
  painter_draw_line (painter, x0, y0, x1, y1);
  cairo_restore (painter->cr);
}

static void
add_line_entry (Plot *plot, guint style, const char *name, const char *detail)
{
  double x, y;

  if (!legend_add (&plot->legend, name, detail, &x, &y))
    return;
  join (plot->painter, style, x - LEGEND_SIGN_REACH, y, x + LEGEND_SIGN_REACH, y, FALSE);
  painter_draw_marker (plot->painter, style, x, y, FALSE);
}

static void
draw_ring (const Painter *painter, double x, double y, double radius)
{
  painter_use_ink (painter, 1);
  cairo_new_sub_path (painter->cr);
  cairo_arc (painter->cr, x, y, radius, 0, 2 * G_PI);
  cairo_stroke (painter->cr);
}

static void
add_estimate_entry (Plot *plot)
{
  double x, y;

  if (plot->has_estimates && legend_add (&plot->legend, _ ("hollow: an estimate"), NULL, &x, &y))
    draw_ring (plot->painter, x, y, 4);
}

static void
add_series_entry (Plot *plot, const Series *series, guint style)
{
  double slope = series_slope (series);
  g_autofree char *detail = isnan (slope) ? NULL : g_strdup_printf (_ ("slope %.2f"), slope);

  if (series->points->len > 0)
    add_line_entry (plot, style, series->label, detail);
}

static void
add_crossover_entry (Plot *plot, const Series *series, Crossover crossover)
{
  g_autofree char *megapixels = format_number (crossover.pixels / 1e6);
  /* TRANSLATORS: follows a device's name. MP is megapixels. */
  g_autofree char *detail = g_strdup_printf (_ ("overtakes cpu at %s MP"), megapixels);
  double x, y;

  if (crossover.outcome == CROSSOVER_AT
      && legend_add (&plot->legend, series->label, detail, &x, &y))
    draw_ring (plot->painter, x, y, 8);
}

static void
draw_series (const Plot *plot, const Series *series, guint style, const Axis *across,
             const Axis *up)
{
  for (guint i = 0; i < series->points->len; i++)
    {
      const Measurement *point = series->points->pdata[i];
      const Measurement *before = series->points->pdata[i > 0 ? i - 1 : 0];
      double x = axis_place (across, measurement_pixels (point)),
             y = axis_place (up, point->median);

      if (i > 0)
        join (plot->painter, style, axis_place (across, measurement_pixels (before)),
              axis_place (up, before->median), x, y, measurement_is_estimate (point));
      painter_draw_marker (plot->painter, style, x, y, measurement_is_estimate (point));
    }
}

static void
draw_crossover (const Plot *plot, Crossover crossover, const Axis *across, const Axis *up)
{
  if (crossover.outcome != CROSSOVER_AT)
    return;

  double x = axis_place (across, crossover.pixels), y = axis_place (up, crossover.milliseconds);

  draw_ring (plot->painter, x, y, 8);
  cairo_set_dash (plot->painter->cr, &(double){ 2 }, 1, 0);
  painter_draw_line (plot->painter, x, y + 8, x, up->from);
  cairo_set_dash (plot->painter->cr, NULL, 0, 0);
}

void
plot_draw_sizes (const Painter *painter, const Results *results, Box box)
{
  g_autoptr (GArray) all = series_list (results);
  const Series *series = (const Series *) all->data;
  Plot plot = plot_in (painter, box);
  double smallest = G_MAXDOUBLE, largest = 0;

  RESULTS_EACH (results, result)
    if (result->median > 0)
      {
        take_in (&plot, result, result->median);
        smallest = MIN (smallest, measurement_pixels (result));
        largest = MAX (largest, measurement_pixels (result));
      }
  for (guint i = 0; i < all->len; i++)
    {
      add_series_entry (&plot, &series[i], i);
      add_crossover_entry (&plot, &series[i], series_crossover (all, &series[i]));
    }
  add_estimate_entry (&plot);
  place_area (&plot, box, SPACE);

  Axis across = axis_around (smallest, largest, TRUE);
  Axis up = axis_around (plot.least, plot.most, TRUE);

  across.is_count = TRUE;
  axis_draw (painter, &across, plot.area, FALSE, _ ("Image size (pixels, logarithmic)"));
  axis_draw (painter, &up, plot.area, TRUE, _ ("Median time (ms, logarithmic)"));
  for (guint i = 0; i < all->len; i++)
    {
      draw_series (&plot, &series[i], i, &across, &up);
      draw_crossover (&plot, series_crossover (all, &series[i]), &across, &up);
    }
}

static void
draw_cross (const Painter *painter, double x, double y)
{
  cairo_set_line_width (painter->cr, 2);
  painter_draw_line (painter, x - 4, y - 4, x + 4, y + 4);
  painter_draw_line (painter, x - 4, y + 4, x + 4, y - 4);
  cairo_set_line_width (painter->cr, 1);
}

/* The kernels' own choice comes first, and the block sizes follow at even distances. */
static double
place_column (const Plot *plot, const GArray *blocks, guint column)
{
  return plot->area.x + plot->area.width * (column + 0.5) / blocks->len;
}

static void
draw_block_axis (const Plot *plot, const GArray *blocks)
{
  Box box = plot->area;
  double bottom = box.y + box.height;

  for (guint i = 0; i < blocks->len; i++)
    {
      double x = place_column (plot, blocks, i);
      g_autofree char *name = i == 0 ? g_strdup (_ ("default"))
                                     : g_strdup_printf ("%.0f", g_array_index (blocks, double, i));

      painter_use_ink (plot->painter, 0.18);
      painter_draw_line (plot->painter, x, box.y, x, bottom);
      painter_write (plot->painter, x, bottom + 12, box.width / blocks->len, name,
                     TEXT_CENTRE | TEXT_FAINT);
    }
  painter_use_ink (plot->painter, 0.6);
  painter_draw_line (plot->painter, box.x, bottom, box.x + box.width, bottom);
  painter_write (plot->painter, box.x + box.width / 2, bottom + 14 + LINE_HEIGHT, box.width,
                 _ ("Block size (threads)"), TEXT_CENTRE);
}

static void
draw_blocks_legend (Plot *plot, const Results *results, const GPtrArray *sweeps, gboolean refused)
{
  double x, y;

  for (guint i = 0; i < sweeps->len; i++)
    {
      g_autofree char *label = results_label (results, sweeps->pdata[i]);
      g_autofree char *size = measurement_size_text (sweeps->pdata[i]);

      add_line_entry (plot, i, size, label);
    }
  if (refused && legend_add (&plot->legend, _ ("cannot take this size"), NULL, &x, &y))
    {
      painter_use_ink (plot->painter, 1);
      draw_cross (plot->painter, x, y);
    }
  add_estimate_entry (plot);
}

static void
draw_sweep (const Plot *plot, const Results *results, const GPtrArray *sweeps, guint style,
            const GArray *blocks, const Axis *up)
{
  const Measurement *sweep = sweeps->pdata[style], *before = NULL;
  double aside = MIN (12, 0.8 * plot->area.width / blocks->len / sweeps->len)
                 * (style - (sweeps->len - 1) / 2.0);

  for (guint i = 0; i < blocks->len; i++)
    {
      const Measurement *result =
          results_find_block (results, sweep, g_array_index (blocks, double, i));
      double x = place_column (plot, blocks, i);

      if (result != NULL && result->problem != NULL)
        {
          painter_use_color (plot->painter, style);
          draw_cross (plot->painter, x + aside, plot->area.y - REFUSALS / 2);
        }
      if (result == NULL || result->kernels <= 0)
        {
          before = NULL;
          continue;
        }

      double y = axis_place (up, result->kernels);

      if (before != NULL && i > 1)
        join (plot->painter, style, place_column (plot, blocks, i - 1),
              axis_place (up, before->kernels), x, y, measurement_is_estimate (result));
      painter_draw_marker (plot->painter, style, x, y, measurement_is_estimate (result));
      before = result;
    }
}

void
plot_draw_blocks (const Painter *painter, const Results *results, Box box)
{
  g_autoptr (GArray) blocks = results_list_blocks (results);
  g_autoptr (GPtrArray) sweeps = results_list_block_sweeps (results);
  Plot plot = plot_in (painter, box);
  gboolean refused = FALSE;

  RESULTS_EACH (results, result)
    {
      refused |= result->block > 0 && result->problem != NULL;
      if (result->kernels > 0)
        take_in (&plot, result, result->kernels);
    }
  draw_blocks_legend (&plot, results, sweeps, refused);
  place_area (&plot, box, refused ? REFUSALS : SPACE);

  Axis up = plot.most > 0 ? axis_around (plot.least, plot.most, plot.most / plot.least > 8)
                          : axis_around (0, 1, FALSE);

  g_array_prepend_vals (blocks, &(double){ -1 }, 1);
  draw_block_axis (&plot, blocks);
  axis_draw (painter, &up, plot.area, TRUE,
             up.is_log ? _ ("Median kernel time (ms, logarithmic)")
                       : _ ("Median kernel time (ms)"));
  for (guint i = 0; i < sweeps->len; i++)
    draw_sweep (&plot, results, sweeps, i, blocks, &up);
}
