/* Filters and settings in words, from their descriptors. */
#pragma once

#include "message.h"

/* A term and its explanation, in two columns. */
void batch_describe_row (const char *term, const char *text);
void batch_describe_filter (const LinseedFilter *filter);
