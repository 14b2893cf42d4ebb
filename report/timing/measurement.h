/* What is known of one timing. */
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

  char *problem;  /* why there are no times */
  gboolean broke; /* the problem is a failure, and no limit of the device. Files do not keep this */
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
/* Whether it is of a block size that cannot be taken, which is a finding and no failure. */
gboolean result_is_refusal (const Result *result);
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
