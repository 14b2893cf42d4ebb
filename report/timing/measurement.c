#include "report/timing/measurement.h"

#define AT(member) G_STRUCT_OFFSET (Result, member)

const Field result_fields[] = {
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

Result *
result_new (void)
{
  Result *result = g_new0 (Result, 1);

  for (const Field *field = result_fields; field->key != NULL; field++)
    if (field->type != FIELD_TEXT)
      FIELD_NUMBER_OF (result, field) = -1;
  return result;
}

Result *
result_copy (const Result *result)
{
  Result *copy = g_memdup2 (result, sizeof *result);

  for (const Field *field = result_fields; field->key != NULL; field++)
    if (field->type == FIELD_TEXT)
      FIELD_TEXT_OF (copy, field) = g_strdup (FIELD_TEXT_OF (result, field));
  return copy;
}

void
result_free (Result *result)
{
  for (const Field *field = result_fields; field->key != NULL; field++)
    if (field->type == FIELD_TEXT)
      g_free (FIELD_TEXT_OF (result, field));
  g_free (result);
}

gboolean
result_is (const Result *result, const char *kind)
{
  return g_strcmp0 (result->kind, kind) == 0;
}

gboolean
result_is_estimate (const Result *result)
{
  return result->crop_width > 0;
}

gboolean
result_is_refusal (const Result *result)
{
  return result->problem != NULL && result->block > 0 && !result->broke;
}

double
result_pixels (const Result *result)
{
  return result->width * result->height;
}

double
result_megapixels_per_second (const Result *result)
{
  return result->median > 0 ? result_pixels (result) / 1000 / result->median : -1;
}

double
result_host_time (const Result *result)
{
  if (result->kernels < 0)
    return -1;
  return MAX (result->median - result->upload - result->kernels - result->download, 0);
}

char *
result_size_text (const Result *result)
{
  return g_strdup_printf ("%.0fx%.0f", result->width, result->height);
}
