#include "report/plot/legend.h"

#define SIGN (2 * LEGEND_SIGN_REACH + 6)

gboolean
legend_add (Legend *legend, const char *name, const char *detail, double *x, double *y)
{
  const Painter *painter = legend->painter;
  Box space = legend->space;
  double named = SIGN + painter_measure (painter, name, 0);
  double width = named + (detail != NULL ? SPACE + painter_measure (painter, detail, 0) : 0);

  if (legend->x > 0 && legend->x + width > space.width
      && legend->y + 2 * LINE_HEIGHT <= space.height)
    {
      legend->x = 0;
      legend->y += LINE_HEIGHT;
    }

  double left = space.x + legend->x, headroom = space.width - legend->x;

  if (headroom <= SIGN)
    return FALSE;
  *x = left + LEGEND_SIGN_REACH;
  *y = space.y + legend->y + LINE_HEIGHT / 2;
  painter_write (painter, left + SIGN, *y, headroom - SIGN, name, TEXT_LEFT);
  if (detail != NULL && headroom > named + SPACE)
    painter_write (painter, left + named + SPACE, *y, headroom - named - SPACE, detail, TEXT_FAINT);
  legend->x += width + 2 * SPACE;
  return TRUE;
}

double
legend_height (const Legend *legend)
{
  return legend->y + LINE_HEIGHT + SPACE;
}
