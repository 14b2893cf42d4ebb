/* linseed bench */
#include "commands.h"
#include "engines.h"
#include "input.h"
#include "reader.h"

#include <stdio.h>

enum
{
  DEFAULT_RUNS = 5,
  /* Above this 'serial' can take minutes, so it runs only when named. */
  SERIAL_PIXELS = 4000000,
};

static const BatchSize default_size = { 1920, 1080 };

typedef struct
{
  const BatchOptions *options;
  GArray *engines;
  BatchReader *reader; /* NULL for generated images */
  guint runs;
  char *recipe;
  JsonArray *results;
} Bench;

static void
add_result (Bench *bench, BatchSize size, const LinseedTiming *timing)
{
  static const struct
  {
    const char *key;
    LinseedPhase phase;
    double quantile;
  } figures[] = {
    { "median_ms", LINSEED_PHASE_TOTAL, 0.5 },   { "min_ms", LINSEED_PHASE_TOTAL, 0 },
    { "max_ms", LINSEED_PHASE_TOTAL, 1 },        { "upload_ms", LINSEED_PHASE_UPLOAD, 0.5 },
    { "kernel_ms", LINSEED_PHASE_KERNELS, 0.5 }, { "download_ms", LINSEED_PHASE_DOWNLOAD, 0.5 },
  };
  const LinseedDevice *device = linseed_timing_get_device (timing);
  JsonObject *result = batch_json_add_object (bench->results);

  json_object_set_string_member (result, "recipe", bench->recipe);
  json_object_set_string_member (result, "device", linseed_device_get_name (device));
  json_object_set_string_member (result, "description", linseed_device_get_description (device));
  json_object_set_int_member (result, "width", size.width);
  json_object_set_int_member (result, "height", size.height);
  json_object_set_int_member (result, "runs", bench->runs);
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      double ms = linseed_timing_get_milliseconds (timing, figures[i].phase, figures[i].quantile);
      if (ms >= 0)
        json_object_set_double_member (result, figures[i].key, ms);
    }
}

static void
print_heading (const Bench *bench)
{
  batch_print ("%s", bench->recipe);
  batch_print (_ ("Threads: %u. Runs: %u, after a warm-up. Times are in milliseconds."),
               batch_engines_count_threads (bench->options), bench->runs);
  batch_print ("%-13s %-9s %10s %10s %10s %9s %9s", _ ("size"), _ ("device"), _ ("median"),
               _ ("fastest"), _ ("slowest"), _ ("MP/s"), _ ("speed-up"));
}

static void
print_row (BatchSize size, const LinseedTiming *timing, double serial_ms)
{
  double median = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0.5);
  double upload = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_UPLOAD, 0.5);
  g_autofree char *sides = g_strdup_printf ("%dx%d", size.width, size.height);
  g_autofree char *speed_up =
      serial_ms > 0 && median > 0 ? g_strdup_printf ("%.1fx", serial_ms / median) : g_strdup ("-");
  const LinseedDevice *device = linseed_timing_get_device (timing);

  batch_print ("%-13s %-9s %10.3f %10.3f %10.3f %9.1f %9s", sides, linseed_device_get_name (device),
               median, linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0),
               linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 1),
               (double) size.width * size.height / 1000 / MAX (median, 1e-6), speed_up);
  if (upload >= 0)
    batch_print (_ ("%-13s upload %.3f, kernels %.3f, download %.3f on %s"), "", upload,
                 linseed_timing_get_milliseconds (timing, LINSEED_PHASE_KERNELS, 0.5),
                 linseed_timing_get_milliseconds (timing, LINSEED_PHASE_DOWNLOAD, 0.5),
                 linseed_device_get_description (device));
  fflush (stdout);
}

static gboolean
time_devices (Bench *bench, LinseedImage *image, BatchSize size, GError **error)
{
  const BatchOptions *options = bench->options;
  double serial_ms = 0;

  for (guint i = 0; i < bench->engines->len; i++)
    {
      const BatchEngine *entry = &g_array_index (bench->engines, BatchEngine, i);
      gboolean is_serial = g_str_equal (entry->name, "serial");
      if (is_serial && options->devices->len == 0
          && (gint64) size.width * size.height > SERIAL_PIXELS)
        continue;

      g_autoptr (LinseedTiming) timing =
          linseed_timing_measure (entry->engine, options->recipe, image, bench->runs, error);
      if (timing == NULL)
        return FALSE;
      if (is_serial)
        serial_ms = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0.5);
      if (options->json)
        add_result (bench, size, timing);
      else
        print_row (size, timing, serial_ms);
    }
  return TRUE;
}

/* A file is cropped or mirrored to the size, never scaled, so that its grain stays the same. */
static gboolean
time_size (Bench *bench, BatchSize size, GError **error)
{
  const BatchReader *reader = bench->reader;
  g_auto (BatchChain) chain = { 0 };
  g_autoptr (LinseedImage) image = NULL;

  if (reader == NULL)
    image = linseed_image_new_generated (size.width, size.height, 3, LINSEED_SAMPLE_U8,
                                         LINSEED_LIGHT_ENCODED, error);
  else
    {
      chain = batch_chain_start (reader->image);
      BATCH_STEP (&chain, vips_crop, 0, 0, reader->width, reader->height);
      BATCH_STEP (&chain, vips_embed, 0, 0, size.width, size.height, "extend", VIPS_EXTEND_MIRROR);
      batch_chain_hold (&chain);
      if (!batch_chain_check (&chain, error))
        return FALSE;
      image = linseed_image_new_from_memory (
          size.width, size.height, chain.image->Bands, reader->sample, reader->light,
          vips_image_get_data (chain.image), VIPS_IMAGE_SIZEOF_LINE (chain.image), error);
    }
  return image != NULL && time_devices (bench, image, size, error);
}

static gboolean
time_sizes (Bench *bench, GError **error)
{
  const GArray *sizes = bench->options->sizes;
  const BatchReader *reader = bench->reader;

  if (!bench->options->json)
    print_heading (bench);
  if (sizes->len == 0)
    return time_size (
        bench, reader != NULL ? (BatchSize){ reader->width, reader->height } : default_size, error);

  for (guint i = 0; i < sizes->len; i++)
    if (!time_size (bench, g_array_index (sizes, BatchSize, i), error))
      return FALSE;
  return TRUE;
}

static BatchReader *
load_picture (const char *path, GError **error)
{
  g_auto (BatchFd) fd = batch_input_open (path, error);
  g_autoptr (BatchReader) reader = NULL;

  if (fd >= 0 && batch_libvips_start (error))
    reader = batch_reader_open (fd, error);
  if (reader != NULL && batch_reader_hold (reader, error))
    return g_steal_pointer (&reader);
  g_prefix_error (error, "%s: ", path);
  return NULL;
}

BatchExit
batch_bench (const BatchOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) engines = batch_engines_open (options, BATCH_ENGINES_ALL, &error);
  g_autoptr (BatchReader) reader = NULL;

  if (engines != NULL && options->inputs->len > 0)
    reader = load_picture (options->inputs->pdata[0], &error);
  if (engines == NULL || error != NULL)
    return batch_complain (error);

  g_autofree char *recipe = linseed_recipe_to_string (options->recipe);
  g_autoptr (JsonObject) json = batch_json_new ();
  json_object_set_int_member (json, "threads", batch_engines_count_threads (options));
  Bench bench = {
    .options = options,
    .engines = engines,
    .reader = reader,
    .runs = options->runs > 0 ? options->runs : DEFAULT_RUNS,
    .recipe = recipe,
    .results = batch_json_add_array (json, "results"),
  };

  if (!time_sizes (&bench, &error))
    return batch_complain (error);
  if (options->json)
    batch_json_print (json);
  return BATCH_EXIT_DONE;
}
