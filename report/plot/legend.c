#include "report/plot/legend.h"

#define SIGN (2 * LEGEND_SIGN_REACH + 6)

gboolean
legend_add (Legend *legend, const char *name, const char *detail, double *x, double *y)
{
  const Painter *painter = legend->painter;
  Box room = legend->room;
  double named = SIGN + painter_measure (painter, name, 0);
  double width = named + (detail != NULL ? SPACE + painter_measure (painter, detail, 0) : 0);

  if (legend->x > 0 && legend->x + width > room.width && legend->y + 2 * LINE_HEIGHT <= room.height)
    {
      legend->x = 0;
      legend->y += LINE_HEIGHT;
    }

  double left = room.x + legend->x, spare = room.width - legend->x;

  if (spare <= SIGN)
    return FALSE;
  *x = left + LEGEND_SIGN_REACH;
  *y = room.y + legend->y + LINE_HEIGHT / 2;
  painter_write (painter, left + SIGN, *y, spare - SIGN, name, TEXT_LEFT);
  if (detail != NULL && spare > named + SPACE)
    painter_write (painter, left + named + SPACE, *y, spare - named - SPACE, detail, TEXT_FAINT);
  legend->x += width + 2 * SPACE;
  return TRUE;
}

double
legend_height (const Legend *legend)
{
  return legend->y + LINE_HEIGHT + SPACE;
}
