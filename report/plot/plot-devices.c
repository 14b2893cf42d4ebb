/* The devices side by side, and below them where the time of each CUDA or OpenCL device goes. */
#include "config.h"

#include "report/plot/axis.h"
#include "report/plot/painter.h"
#include "report/plot/plot.h"
#include "report/text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define ROW 30.0
#define LEGEND (LINE_HEIGHT + SPACE)
/* Beyond this ratio the shortest bar would vanish on a linear axis. */
#define LINEAR_RANGE 40

enum
{
  COLOR_DEVICE,
  COLOR_IN_GIMP,
  COLOR_GIMP,
};

static const char *const phase_names[] = { N_ ("upload"), N_ ("kernels"), N_ ("download"),
                                           N_ ("host") };
static const guint phase_colors[] = { 1, 0, 2, 3 };

/* Where the parts of each row go. */
typedef struct
{
  const Painter *painter;
  const Results *results;
  double left, right, row;
  Box plot;
} Panel;

static double
frame_height (const Results *results)
{
  return (results_count_phased (results) > 0 ? 2 : 1) * (LEGEND + AXIS_DEPTH + SPACE);
}

double
plot_devices_height (const Results *results)
{
  return frame_height (results) + ROW * (results->all->len + results_count_phased (results));
}

static void
draw_bar (const Painter *painter, guint color, Box bar, gboolean is_estimate)
{
  cairo_t *cr = painter->cr;

  cairo_save (cr);
  painter_use_color (painter, color);
  cairo_rectangle (cr, bar.x, round (bar.y), bar.width, round (bar.height));
  if (is_estimate)
    {
      cairo_clip_preserve (cr);
      cairo_paint_with_alpha (cr, 0.3);
      for (int i = 0; 8 * i < bar.width + bar.height; i++)
        {
          cairo_move_to (cr, bar.x + 8 * i, bar.y);
          cairo_rel_line_to (cr, -bar.height, bar.height);
        }
      cairo_set_line_width (cr, 1.5);
      cairo_stroke (cr);
    }
  else
    cairo_fill (cr);
  cairo_restore (cr);
}

static void
draw_whisker (const Painter *painter, double from, double to, double y)
{
  painter_use_ink (painter, 1);
  painter_draw_line (painter, from, y, to, y);
  painter_draw_line (painter, from, y - 4, from, y + 4);
  painter_draw_line (painter, to, y - 4, to, y + 4);
}

/* One line above the panel's plot. */
static Legend
legend_of (const Panel *panel)
{
  return (Legend){
    panel->painter, { panel->left, panel->plot.y - LEGEND, panel->right - panel->left, LINE_HEIGHT }
  };
}

static void
add_swatch (Legend *legend, guint color, gboolean hatched, const char *name)
{
  double x, y;

  if (legend_add (legend, name, NULL, &x, &y))
    draw_bar (legend->painter, color, (Box){ x - 7, y - 6, 14, 12 }, hatched);
}

static void
add_whisker (Legend *legend, double reach, const char *name)
{
  double x, y;

  if (legend_add (legend, name, NULL, &x, &y))
    draw_whisker (legend->painter, x - reach, x + reach, y);
}

static guint
color_of (const Measurement *result)
{
  return measurement_is (result, KIND_GIMP)      ? COLOR_GIMP
         : measurement_is (result, KIND_IN_GIMP) ? COLOR_IN_GIMP
                                                 : COLOR_DEVICE;
}

static void
draw_medians_legend (const Panel *panel)
{
  const char *names[] = { _ ("memory to memory"), _ ("click to result"), _ ("GIMP’s filter") };
  gboolean used[G_N_ELEMENTS (names)] = { 0 }, estimates = FALSE;
  Legend legend = legend_of (panel);

  RESULTS_EACH (panel->results, result)
    {
      used[color_of (result)] = TRUE;
      estimates |= measurement_is_estimate (result);
    }
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (used[i])
      add_swatch (&legend, i, FALSE, names[i]);
  if (estimates)
    add_swatch (&legend, COLOR_DEVICE, TRUE, _ ("estimate"));
  add_whisker (&legend, 7, _ ("fastest to slowest run"));
}

/* Writes a row's device before the plot, and these words after it. */
static void
label_row (const Panel *panel, const Measurement *result, double y, const char *words)
{
  g_autofree char *label = results_label (panel->results, result);
  double after = panel->plot.x + panel->plot.width + 2 * SPACE;

  painter_write (panel->painter, panel->plot.x - SPACE, y, panel->plot.x - SPACE - panel->left,
                 label, TEXT_RIGHT);
  painter_write (panel->painter, after, y, panel->right - after, words, TEXT_LEFT);
}

static char *
describe_median (const Results *results, const Measurement *result)
{
  gboolean is_estimate;
  double speed_up = results_speed_up (results, result, &is_estimate);
  g_autofree char *time = format_figure (result->median, measurement_is_estimate (result));
  g_autofree char *ratio = format_figure (speed_up, is_estimate);

  if (result->problem != NULL)
    return g_strdup (_ ("not timed"));
  if (speed_up < 0 || speed_up == 1)
    return g_strdup_printf (_ ("%s ms"), time);
  /* TRANSLATORS: a time, then how many times faster than the device "serial" that is. */
  return g_strdup_printf (_ ("%s ms, speed-up %s"), time, ratio);
}

static char *
describe_cold_start (const Measurement *result)
{
  g_autofree char *time = format_number (result->cold_start);

  return result->cold_start >= 0 ? g_strdup_printf (_ ("cold start: %s ms"), time) : g_strdup ("");
}

static void
draw_medians (const Panel *panel)
{
  double shortest = G_MAXDOUBLE, least = G_MAXDOUBLE, most = 0, y = panel->plot.y + panel->row / 2;

  RESULTS_EACH (panel->results, result)
    if (result->median > 0)
      {
        shortest = MIN (shortest, result->median);
        least = MIN (least, result->fastest > 0 ? result->fastest : result->median);
        most = MAX (most, MAX (result->median, result->slowest));
      }

  Axis axis = axis_around (least / 1.5, most, most / shortest > LINEAR_RANGE);
  g_autofree char *size = measurement_size_text (panel->results->all->pdata[0]);
  g_autofree char *title =
      g_strdup_printf (axis.is_log ? _ ("Median time for %s pixels (ms, logarithmic)")
                                   : _ ("Median time for %s pixels (ms)"),
                       size);

  draw_medians_legend (panel);
  axis_draw (panel->painter, &axis, panel->plot, FALSE, title);
  RESULTS_EACH (panel->results, result)
    {
      g_autofree char *words = describe_median (panel->results, result);

      label_row (panel, result, y, words);
      if (result->median > 0)
        draw_bar (panel->painter, color_of (result),
                  (Box){ axis.from, y - 0.3 * panel->row,
                         axis_place (&axis, result->median) - axis.from, 0.6 * panel->row },
                  measurement_is_estimate (result));
      if (result->fastest >= 0 && result->slowest >= 0)
        draw_whisker (panel->painter, axis_place (&axis, result->fastest),
                      axis_place (&axis, result->slowest), y);
      y += panel->row;
    }
}

static void
draw_phases (const Panel *panel)
{
  const Painter *painter = panel->painter;
  Legend legend = legend_of (panel);
  double most = 0, y = panel->plot.y + panel->row / 2;

  RESULTS_EACH (panel->results, result)
    if (result->kernels >= 0)
      most = MAX (most, MAX (result->median, result->upload + result->kernels + result->download));

  Axis axis = axis_around (0, most, FALSE);

  for (guint i = 0; i < G_N_ELEMENTS (phase_names); i++)
    add_swatch (&legend, phase_colors[i], FALSE, _ (phase_names[i]));
  add_whisker (&legend, 0, _ ("median of the whole"));
  axis_draw (painter, &axis, panel->plot, FALSE, _ ("Where the time goes (ms)"));

  RESULTS_EACH (panel->results, result)
    {
      double phases[] = { result->upload, result->kernels, result->download,
                          measurement_host_time (result) };
      g_autofree char *words = describe_cold_start (result);

      if (result->kernels < 0)
        continue;
      label_row (panel, result, y, words);

      double x = axis.from;

      for (guint i = 0; i < G_N_ELEMENTS (phases); i++)
        {
          double width = axis_place (&axis, phases[i]) - axis.from;

          /* The gap tells neighbours apart without their colours. */
          draw_bar (
              painter, phase_colors[i],
              (Box){ x, y - 0.3 * panel->row, width > 3 ? width - 1 : width, 0.6 * panel->row },
              measurement_is_estimate (result));
          x += width;
        }
      x = axis_place (&axis, result->median);
      painter_use_ink (painter, 1);
      painter_draw_line (painter, x, y - 0.45 * panel->row, x, y + 0.45 * panel->row);
      y += panel->row;
    }
}

void
plot_draw_devices (const Painter *painter, const Results *results, Box box)
{
  double rows = results->all->len, phase_rows = results_count_phased (results);
  double before = 0, after = 0;

  RESULTS_EACH (results, result)
    {
      g_autofree char *label = results_label (results, result);
      g_autofree char *median = describe_median (results, result);
      g_autofree char *start = describe_cold_start (result);

      before = MAX (before, painter_measure (painter, label, 0));
      after = MAX (after,
                   MAX (painter_measure (painter, median, 0), painter_measure (painter, start, 0)));
    }
  before = MIN (before, box.width / 3) + SPACE + 1;
  after = MIN (after, box.width / 3) + 2 * SPACE + 1;

  double row = CLAMP ((box.height - frame_height (results)) / (rows + phase_rows), 1, 1.7 * ROW);
  Panel panel = {
    painter, results,
    box.x,   box.x + box.width,
    row,     { box.x + before, box.y + LEGEND, box.width - before - after, rows * row }
  };

  draw_medians (&panel);
  panel.plot.y += panel.plot.height + AXIS_DEPTH + SPACE + LEGEND;
  panel.plot.height = phase_rows * row;
  if (phase_rows > 0)
    draw_phases (&panel);
}
