/* What is known of one timing. */
#pragma once

#include <linseed.h>

/* Values of Measurement's kind. */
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
} Measurement;

/* Has nothing known. */
Measurement *measurement_new (void);
Measurement *measurement_copy (const Measurement *result);
void measurement_free (Measurement *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Measurement, measurement_free)

gboolean measurement_is (const Measurement *result, const char *kind);
gboolean measurement_is_estimate (const Measurement *result);
/* Whether it is of a block size that cannot be taken, which is a finding and no failure. */
gboolean measurement_is_refusal (const Measurement *result);
double measurement_pixels (const Measurement *result);
double measurement_megapixels_per_second (const Measurement *result);
/* What is left of the median beside the GPU's phases; 0 where they overlap to more. */
double measurement_host_time (const Measurement *result);
/* Such as "1920x1080". */
char *measurement_size_text (const Measurement *result);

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
extern const Field measurement_fields[];

#define FIELD_TEXT_OF(result, field) G_STRUCT_MEMBER (char *, result, (field)->offset)
#define FIELD_NUMBER_OF(result, field) G_STRUCT_MEMBER (double, result, (field)->offset)
