/* How many pixels go to an inch or a centimetre, or only their shape. */
#pragma once

#include <glib.h>

/* As TIFF numbers them. */
typedef enum
{
  BATCH_UNIT_UNKNOWN, /* there is no resolution */
  BATCH_UNIT_NONE,
  BATCH_UNIT_INCH,
  BATCH_UNIT_CENTIMETRE,
} BatchUnit;

typedef struct
{
  BatchUnit unit;
  double x, y;
} BatchResolution;

/* Unknown for the numbers that files hold when they have nothing to say. */
BatchResolution batch_resolution_make (guint64 unit, double x, double y);
/* From whole pixels a metre. */
BatchResolution batch_resolution_from_metres (guint64 x, guint64 y);
/* One that has no unit stays as it is. */
BatchResolution batch_resolution_convert (BatchResolution resolution, BatchUnit unit);
gboolean batch_resolution_equal (BatchResolution a, BatchResolution b);

/* The fraction nearest to a positive number, with neither part above max. */
void batch_fraction_find (double number, guint32 max, guint32 fraction[2]);
