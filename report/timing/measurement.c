#include "report/timing/measurement.h"

#define AT(member) G_STRUCT_OFFSET (Measurement, member)

const Field measurement_fields[] = {
  { "recipe", FIELD_TEXT, AT (recipe) },
  { "device", FIELD_TEXT, AT (device) },
  { "width", FIELD_WHOLE, AT (width) },
  { "height", FIELD_WHOLE, AT (height) },
  { "block", FIELD_WHOLE, AT (block) },
  { "runs", FIELD_WHOLE, AT (runs) },
  { "median_ms", FIELD_REAL, AT (median) },
  { "min_ms", FIELD_REAL, AT (fastest) },
  { "max_ms", FIELD_REAL, AT (slowest) },
  { "spread_ms", FIELD_REAL, AT (spread) },
  { "upload_ms", FIELD_REAL, AT (upload) },
  { "kernel_ms", FIELD_REAL, AT (kernels) },
  { "download_ms", FIELD_REAL, AT (download) },
  { "cold_start_ms", FIELD_REAL, AT (cold_start) },
  { "crop_width", FIELD_WHOLE, AT (crop_width) },
  { "crop_height", FIELD_WHOLE, AT (crop_height) },
  { "compared_with", FIELD_TEXT, AT (reference) },
  { "compared", FIELD_WHOLE, AT (compared) },
  { "differing", FIELD_WHOLE, AT (differing) },
  { "problem", FIELD_TEXT, AT (problem) },
  { "asked", FIELD_TEXT, AT (asked) },
  { "kind", FIELD_TEXT, AT (kind) },
  { "description", FIELD_TEXT, AT (description) },
  { "image", FIELD_TEXT, AT (image) },
  { "bytes_per_pixel", FIELD_WHOLE, AT (bytes_per_pixel) },
  { "processor", FIELD_TEXT, AT (processor) },
  { "threads", FIELD_WHOLE, AT (threads) },
  { "version", FIELD_TEXT, AT (version) },
  { 0 },
};

Measurement *
measurement_new (void)
{
  Measurement *result = g_new0 (Measurement, 1);

  for (const Field *field = measurement_fields; field->key != NULL; field++)
    if (field->type != FIELD_TEXT)
      FIELD_NUMBER_OF (result, field) = -1;
  return result;
}

Measurement *
measurement_copy (const Measurement *result)
{
  Measurement *copy = g_memdup2 (result, sizeof *result);

  for (const Field *field = measurement_fields; field->key != NULL; field++)
    if (field->type == FIELD_TEXT)
      FIELD_TEXT_OF (copy, field) = g_strdup (FIELD_TEXT_OF (result, field));
  return copy;
}

void
measurement_free (Measurement *result)
{
  for (const Field *field = measurement_fields; field->key != NULL; field++)
    if (field->type == FIELD_TEXT)
      g_free (FIELD_TEXT_OF (result, field));
  g_free (result);
}

gboolean
measurement_is (const Measurement *result, const char *kind)
{
  return g_strcmp0 (result->kind, kind) == 0;
}

gboolean
measurement_is_estimate (const Measurement *result)
{
  return result->crop_width > 0;
}

gboolean
measurement_is_refusal (const Measurement *result)
{
  return result->problem != NULL && result->block > 0 && !result->broke;
}

double
measurement_pixels (const Measurement *result)
{
  return result->width * result->height;
}

double
measurement_megapixels_per_second (const Measurement *result)
{
  return result->median > 0 ? measurement_pixels (result) / 1000 / result->median : -1;
}

double
measurement_host_time (const Measurement *result)
{
  if (result->kernels < 0)
    return -1;
  return MAX (result->median - result->upload - result->kernels - result->download, 0);
}

char *
measurement_size_text (const Measurement *result)
{
  return g_strdup_printf ("%.0fx%.0f", result->width, result->height);
}
