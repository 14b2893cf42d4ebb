#include "report/plot/axis.h"

#include <math.h>

/* These two give 1, 2 or 5 times a power of ten. */
static double
round_down (double value)
{
  double power = pow (10, floor (log10 (value)));

  return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

static double
round_up (double value)
{
  double power = pow (10, floor (log10 (value)));

  return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

/* Cuts the span into five parts or fewer. */
static double
round_step (double span)
{
  return round_up (span / 5);
}

Axis
axis_around (double least, double most, gboolean is_log)
{
  if (!is_log)
    return (Axis){ 0, ceil (most / round_step (most)) * round_step (most) };

  /* A size that is a few pixels past a round one does not deserve the next. */
  double low = round_down (least * 1.02);

  return (Axis){ low, round_up (MAX (most / 1.02, 1.1 * low)), TRUE };
}

double
axis_place (const Axis *axis, double value)
{
  double way = axis->is_log
                   ? log (MAX (value, axis->low / 1.1) / axis->low) / log (axis->high / axis->low)
                   : value / axis->high;

  return axis->from + way * (axis->to - axis->from);
}

static char *
name_tick (const Axis *axis, double value)
{
  static const char *const prefixes[] = { "", "k", "M", "G", "T" };
  guint prefix = 0;

  for (; axis->is_count && value >= 999.999 && prefix + 1 < G_N_ELEMENTS (prefixes); prefix++)
    value /= 1000;
  return g_strdup_printf ("%.8g%s", value, prefixes[prefix]);
}

static void
draw_tick (const Painter *painter, const Axis *axis, Box plot, gboolean upright, double value,
           gboolean named)
{
  double at = axis_place (axis, value), bottom = plot.y + plot.height;
  g_autofree char *name = name_tick (axis, value);

  painter_use_ink (painter, named ? 0.18 : 0.07);
  if (upright)
    painter_draw_line (painter, plot.x, at, plot.x + plot.width, at);
  else
    painter_draw_line (painter, at, plot.y, at, bottom);
  if (named && upright)
    painter_write (painter, plot.x - SPACE, at, AXIS_WIDTH, name, TEXT_RIGHT | TEXT_FAINT);
  else if (named)
    painter_write (painter, at, bottom + 12, AXIS_WIDTH, name, TEXT_CENTRE | TEXT_FAINT);
}

/* The more decades, the fewer lines and figures each one gets. */
static void
draw_log_ticks (const Painter *painter, const Axis *axis, Box plot, gboolean upright)
{
  double decades = log10 (axis->high / axis->low);
  double figure = upright ? LINE_HEIGHT : axis->is_count ? 44 : 60;
  int apart = (int) ceil (decades * figure / MAX (upright ? plot.height : plot.width, 1));

  for (int power = (int) floor (log10 (axis->low)); power <= log10 (axis->high) + 0.01; power++)
    for (int digit = 1; digit < (decades < 3.1 ? 10 : 2); digit++)
      {
        double value = digit * pow (10, power);

        if (value > 0.99 * axis->low && value < 1.01 * axis->high)
          draw_tick (painter, axis, plot, upright, value,
                     digit == 1 ? power % apart == 0 : decades < 2.1 && (digit == 2 || digit == 5));
      }
}

void
axis_draw (const Painter *painter, Axis *axis, Box plot, gboolean upright, const char *title)
{
  double bottom = plot.y + plot.height;

  axis->from = upright ? bottom : plot.x;
  axis->to = upright ? plot.y : plot.x + plot.width;

  if (axis->is_log)
    draw_log_ticks (painter, axis, plot, upright);
  else
    for (int i = 0; i * round_step (axis->high) <= axis->high * 1.001; i++)
      draw_tick (painter, axis, plot, upright, i * round_step (axis->high), TRUE);

  painter_use_ink (painter, 0.6);
  painter_draw_line (painter, plot.x, upright ? plot.y : bottom,
                     upright ? plot.x : plot.x + plot.width, bottom);
  if (upright)
    painter_write (painter, plot.x - AXIS_WIDTH + LINE_HEIGHT / 2, plot.y + plot.height / 2,
                   plot.height + AXIS_DEPTH, title, TEXT_CENTRE | TEXT_VERTICAL);
  else
    painter_write (painter, plot.x + plot.width / 2, bottom + 14 + LINE_HEIGHT,
                   plot.width + AXIS_WIDTH, title, TEXT_CENTRE);
}
