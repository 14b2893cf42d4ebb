/* How one device's time grows with the image. */
#pragma once

#include "report/timing/results.h"

typedef struct
{
  const Measurement *first; /* of the series in the report, timed or not */
  char *label;
  GPtrArray *points; /* its timed results at the kernels' own block size, by rising size */
} Series;

/* An array of Series, each at its number. It borrows the results. */
GArray *series_list (const Results *results);

/* The least-squares slope of log time over log pixels: 1 where time follows size. Estimates grow so
 * by design, and count only where there are no two measured sizes. NAN for a single size. */
double series_slope (const Series *series);

typedef enum
{
  CROSSOVER_UNKNOWN, /* they have no two sizes in common */
  CROSSOVER_ALWAYS,  /* the GPU is ahead at every size */
  CROSSOVER_AT,
  CROSSOVER_NEVER, /* it is not ahead at the largest */
} CrossoverOutcome;

typedef struct
{
  CrossoverOutcome outcome;
  double pixels, milliseconds; /* from where the GPU stays ahead, between two sizes of the plot */
} Crossover;

/* Of a CUDA or OpenCL device with "cpu" on the same bench. */
Crossover series_crossover (const GArray *all, const Series *gpu);
