/* The largest input. */
#pragma once

#include <glib.h>

#define BATCH_MAX_GIGAPIXELS 4
#define BATCH_MAX_PIXELS (BATCH_MAX_GIGAPIXELS * G_GINT64_CONSTANT (1000000000))
#define BATCH_MAX_SIDE 1000000
