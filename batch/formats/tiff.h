/* The kinds of TIFF file that libvips misreads, and the ways round. */
#pragma once

#include "formats/probe.h"

gboolean batch_tiff_probe (BatchProbe *probe, const BatchBytes *bytes, GError **error);
