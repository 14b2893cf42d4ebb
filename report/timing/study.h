/* Which devices to time on which sizes and block sizes, and the loop that does it. */
#pragma once

#include "report/timing/results.h"

typedef struct
{
  int width, height;
} StudySize;

/* Each reads a list with commas, of WxH or counts or the word "sweep", and appends to an array: of
 * StudySize, where a count of pixels becomes the nearest square, or of guint counts of threads. */
gboolean study_read_sizes (const char *text, GArray *sizes, GError **error);
gboolean study_read_blocks (const char *text, GArray *blocks, GError **error);
gboolean study_read_runs (const char *text, guint *runs, GError **error);
gboolean study_read_longest (const char *text, double *seconds, GError **error);

/* Whether it is a CUDA or OpenCL device. */
gboolean study_has_driver (const LinseedDevice *device);
/* Whether it can be used, and is not CUDA or OpenCL with no GPU behind it. Such a device says
 * nothing about a GPU, and compiling for it can take longer than all the timings. */
gboolean study_takes_by_default (const LinseedDevice *device);
/* The names of all such devices, which belong to the library. */
GPtrArray *study_list_default_devices (void);

/* Work of a front end's own, timed after the devices at each size. */
typedef struct
{
  /* Sets the result's device, kind and description, given the fastest device at this size. */
  void (*describe) (Measurement *result, const char *fastest, void *data);
  LinseedTimedFunc run;
  void *data;
} StudyExtra;

typedef struct
{
  /* Called before each measurement with what is known of it. It may be NULL. */
  void (*starting) (const Measurement *result, double fraction, void *data);
  void (*found) (Measurement *result, void *data); /* takes the result */
  void *data;
} StudyListener;

/* A listener that adds each result to these. */
StudyListener study_collect (Results *results);

/* All of it stays the caller's. */
typedef struct
{
  const LinseedRecipe *recipe; /* NULL for statistics */
  LinseedImage *image;         /* NULL for a generated one */
  const char *image_name;
  const GPtrArray *devices; /* names */
  const GArray *sizes;      /* if empty, the image's own */
  const GArray *blocks;
  const StudyExtra *extras;
  guint n_extras;

  /* The seconds that a run may take before a crop is timed instead, or 0 for the default. */
  double longest;
  /* Whether that default holds for "serial" alone, so that the others always do the whole image. */
  gboolean limits_only_serial;

  StudyListener listener;
} Study;

/* The comparison is of the study's recipe. Fails if a device cannot be opened, if an image cannot
 * be made, or on cancel. Any other failure is a result with a problem. */
gboolean study_run (const Study *study, LinseedComparison *comparison, GError **error);
