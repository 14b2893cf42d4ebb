/* Fits a file to what the output's format can hold. */
#pragma once

#include "convert/reader.h"

/* What is asked of the outputs, beyond what their format needs. */
typedef struct
{
  gboolean strip, strip_location, srgb;
} BatchFinish;

/* Refuses a file that the format could hold only in part. */
gboolean batch_adapt_pages (BatchReader *reader, const BatchFormat *format, GError **error);
/* Says that the pages differ in size, and returns FALSE. */
gboolean batch_adapt_refuse_sizes (const BatchReader *reader, const BatchFormat *format,
                                   GError **error);
/* The filtered page's pixels, colors and metadata. */
gboolean batch_adapt_page (BatchReader *reader, const BatchFormat *format, BatchFinish finish,
                           BatchNotes *notes, GError **error);
