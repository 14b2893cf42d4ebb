/* The chunks of a PNG file beside its pixels. */
#pragma once

#include "formats/page.h"

/* Sets the page's color and metadata, wherever in the file they are. Its colors must be set. */
gboolean batch_png_read_chunks (BatchSource *source, BatchPage *page, GError **error);
/* Whole chunks, to go before the pixels. */
GBytes *batch_png_make_chunks (BatchSink *sink);
