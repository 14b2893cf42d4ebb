/* What a timing report holds. Tables, plots and files are all made from this alone. */
#pragma once

#include "report/timing/measurement.h"

typedef struct
{
  GPtrArray *all; /* of Measurement */
  guint n_benches, n_setups, n_series;
} Results;

Results *results_new (void);
void results_free (Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Results, results_free)

/* Takes the result, and makes each of its texts one line of valid UTF-8. */
void results_add (Results *results, Measurement *result);
/* By size, series and block. */
void results_sort (Results *results);

#define RESULTS_EACH(results, result)                                                              \
  for (const Measurement *result, *const *next_##result = (gconstpointer) (results)->all->pdata;   \
       next_##result != (gconstpointer) ((results)->all->pdata + (results)->all->len)              \
       && (result = *next_##result++) != NULL;)

/* What a plot sets side by side. */
typedef enum
{
  VIEW_DEVICES,
  VIEW_SIZES,
  VIEW_BLOCKS,
} TimingView;

/* Block sizes if any were tried, else image sizes if there are several, else the devices. */
TimingView results_choose_view (const Results *results);
/* How many tell their copies from their kernels. */
guint results_count_phased (const Results *results);

/* The device as a reader should know it, and the letter of its setup where there are several. */
char *results_label (const Results *results, const Measurement *result);
char *results_setup_letter (guint setup);
/* Over "serial" on the same bench and size, or -1. Sets whether either time is an estimate. */
double results_speed_up (const Results *results, const Measurement *result, gboolean *is_estimate);
/* The block sizes that occur, in rising order, as doubles. */
GArray *results_list_blocks (const Results *results);
/* The last result of this one's series and size with that block, which may be -1; or NULL. */
const Measurement *results_find_block (const Results *results, const Measurement *result,
                                       double block);
/* One result for each series and size on which block sizes were tried. */
GPtrArray *results_list_block_sweeps (const Results *results);

/* How one device's time grows with the image. */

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
