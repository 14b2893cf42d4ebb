/* A plot's legend: entries that follow each other like words. */
#pragma once

#include "report/plot/painter.h"

/* An entry's sign may reach this far from its middle. */
#define LEGEND_SIGN_REACH 10.0

typedef struct
{
  const Painter *painter;
  Box space;
  double x, y; /* of the next entry, from the space's corner */
} Legend;

/* Writes a name, with a faint detail or NULL, and gives the middle of the sign that the caller is
 * to draw. Returns FALSE once the space is full. */
gboolean legend_add (Legend *legend, const char *name, const char *detail, double *x, double *y);
/* Of the lines so far, with a gap below them. */
double legend_height (const Legend *legend);
