#include "metadata/resolution.h"

#include <math.h>

#define CENTIMETRES_PER_INCH 2.54

BatchResolution
batch_resolution_make (guint64 unit, double x, double y)
{
  if (unit > BATCH_UNIT_CENTIMETRE || !(x > 0 && y > 0) || (unit == BATCH_UNIT_NONE && x == y))
    return (BatchResolution){ 0 };
  return (BatchResolution){ (BatchUnit) unit, x, y };
}

/* 11811 a metre is as near as such a file can come to 300 an inch. */
static double
to_inches (guint64 per_metre)
{
  double exact = (double) per_metre * CENTIMETRES_PER_INCH / 100;
  return exact > 1 && fabs (exact - round (exact)) < CENTIMETRES_PER_INCH / 100 ? round (exact)
                                                                                : exact;
}

BatchResolution
batch_resolution_from_metres (guint64 x, guint64 y)
{
  BatchResolution inches = batch_resolution_make (BATCH_UNIT_INCH, to_inches (x), to_inches (y));

  return inches.x == round (inches.x) && inches.y == round (inches.y)
             ? inches
             : batch_resolution_make (BATCH_UNIT_CENTIMETRE, (double) x / 100, (double) y / 100);
}

BatchResolution
batch_resolution_convert (BatchResolution resolution, BatchUnit unit)
{
  double factor = unit == BATCH_UNIT_INCH ? CENTIMETRES_PER_INCH : 1 / CENTIMETRES_PER_INCH;

  if (resolution.unit <= BATCH_UNIT_NONE || resolution.unit == unit)
    return resolution;
  return (BatchResolution){ unit, resolution.x * factor, resolution.y * factor };
}

gboolean
batch_resolution_equal (BatchResolution a, BatchResolution b)
{
  a = batch_resolution_convert (a, BATCH_UNIT_INCH);
  b = batch_resolution_convert (b, BATCH_UNIT_INCH);
  return a.unit == b.unit && fabs (a.x - b.x) <= a.x / 1000 && fabs (a.y - b.y) <= a.y / 1000;
}

/* By continued fractions. */
void
batch_fraction_find (double number, guint32 max, guint32 fraction[2])
{
  double before[2] = { 0, 1 }, last[2] = { 1, 0 };
  double rest = number = CLAMP (number, 1.0 / max, max);

  while (last[1] == 0 || fabs (last[0] / last[1] - number) > number * 1e-9)
    {
      double whole = floor (rest + 1e-9);
      double next[2] = { whole * last[0] + before[0], whole * last[1] + before[1] };

      if (!(next[0] <= max && next[1] <= max && whole >= 0))
        break;
      memcpy (before, last, sizeof last);
      memcpy (last, next, sizeof next);
      rest = 1 / (rest - whole);
    }
  fraction[0] = (guint32) last[0];
  fraction[1] = (guint32) last[1];
}
