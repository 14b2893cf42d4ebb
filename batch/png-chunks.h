/* The chunks of a PNG file that libvips drops (gamma), garbles (text) or does not see (frames,
 * and metadata after the pixels or in text). */
#pragma once

#include "probe.h"

gboolean batch_png_probe (BatchProbe *probe, const BatchBytes *bytes, GError **error);
void batch_png_append_xmp (GByteArray *chunks, GBytes *xmp);
