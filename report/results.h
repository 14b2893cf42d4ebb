/* What a timing report holds. Tables, charts and files are all made from this alone. */
#pragma once

#include <linseed.h>

/* Values of Result's kind. */
#define KIND_PROCESSOR "processor"
#define KIND_GPU "gpu"
#define KIND_EMULATED "emulated" /* CUDA or OpenCL with no GPU behind it */
#define KIND_IN_GIMP "linseed-in-gimp"
#define KIND_GIMP "gimp"

/* One device on one size. A text that is not known is NULL, and such a number is -1. */
typedef struct
{
  char *recipe, *image, *processor, *version;
  double threads, bytes_per_pixel;

  char *device, *description, *kind;
  char *asked; /* "auto", where that chose the device */
  double width, height, block;

  char *problem; /* why there are no times */
  double runs, median, fastest, slowest, upload, kernels, download, cold_start;
  double spread;                  /* from the first quartile of the runs to the third */
  double crop_width, crop_height; /* of an estimate */
  char *reference;
  double compared, differing;

  /* Numbers that results_add() gives, counted from 0. Results of one bench share their work and
   * machine. A setup is a bench in which each device's name means one thing. A series is one device
   * in a setup. */
  guint bench, setup, series;
} Result;

/* Has nothing known. */
Result *result_new (void);
Result *result_copy (const Result *result);
void result_free (Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Result, result_free)

gboolean result_is (const Result *result, const char *kind);
gboolean result_is_estimate (const Result *result);
double result_pixels (const Result *result);
double result_megapixels_per_second (const Result *result);
/* What is left of the median beside the GPU's phases; 0 where they overlap to more. */
double result_host_time (const Result *result);
/* Such as "1920x1080". */
char *result_size_text (const Result *result);

/* The members that files hold, in their order there. */
typedef struct
{
  const char *key;
  enum
  {
    FIELD_TEXT,
    FIELD_WHOLE,
    FIELD_REAL,
  } type;
  gsize offset;
} Field;

/* Ends with an empty one. */
extern const Field result_fields[];

#define FIELD_TEXT_OF(result, field) G_STRUCT_MEMBER (char *, result, (field)->offset)
#define FIELD_NUMBER_OF(result, field) G_STRUCT_MEMBER (double, result, (field)->offset)

typedef struct
{
  GPtrArray *all; /* of Result */
  guint n_benches, n_setups, n_series;
} Results;

Results *results_new (void);
void results_free (Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Results, results_free)

/* Takes the result, and makes each of its texts one line of valid UTF-8. */
void results_add (Results *results, Result *result);
/* By size, series and block. */
void results_sort (Results *results);

#define RESULTS_EACH(results, result)                                                              \
  for (const Result *result, *const *next_##result = (gconstpointer) (results)->all->pdata;        \
       next_##result != (gconstpointer) ((results)->all->pdata + (results)->all->len)              \
       && (result = *next_##result++) != NULL;)

/* The device as a reader should know it, and the letter of its setup where there are several. */
char *results_label (const Results *results, const Result *result);
char *results_setup_letter (guint setup);
/* Over "serial" on the same bench and size, or -1. Sets whether either time is an estimate. */
double results_speed_up (const Results *results, const Result *result, gboolean *is_estimate);
/* The block sizes that occur, in rising order, as doubles. */
GArray *results_list_blocks (const Results *results);
/* The last result of this one's series and size with that block, which may be -1; or NULL. */
const Result *results_find_block (const Results *results, const Result *result, double block);
/* One result for each series and size on which block sizes were tried. */
GPtrArray *results_list_block_sweeps (const Results *results);

/* With about three digits that matter. */
char *format_number (double number);
/* The same after a tilde, for an estimate; a dash for a number that is not known. */
char *format_figure (double number, gboolean is_estimate);
