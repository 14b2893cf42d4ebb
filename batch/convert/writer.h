/* Encodes filtered pixels into an output file. */
#pragma once

#include "convert/stream.h"
#include "io/output.h"
#include "run/options.h"

/* Refuses a picture that the format could hold only in part. */
gboolean batch_writer_check (const BatchReader *reader, const BatchFormat *format, GError **error);
gboolean batch_writer_write (BatchStream *stream, const BatchFormat *format,
                             const BatchOptions *options, BatchOutput *output, BatchNotes *notes,
                             GError **error);
