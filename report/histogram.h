/* The histograms of an image's channels, drawn over each other. */
#pragma once

#include "painter.h"
#include "statistics.h"

typedef struct
{
  const Statistics *statistics;
  gboolean shown[4];
  gboolean logarithmic;
} Histogram;

void histogram_draw (const Painter *painter, const Histogram *histogram, Box box);
