/* The histograms of an image's channels, drawn over each other. */
#pragma once

#include "report/plot/painter.h"
#include "report/statistics.h"

typedef struct
{
  const Statistics *statistics;
  gboolean shown[4];
  gboolean logarithmic;
} Histogram;

void histogram_draw (const Painter *painter, const Histogram *histogram, Box box);
