/* A host copy of the rows lately read from a streamed image. A file is often read only once and in
 * order, and this lets another device take up a job where the first one stopped. */
#pragma once

#include "base/image.h"

typedef struct LsRowCache LsRowCache;

/* The source must outlive it. */
LsRowCache *ls_row_cache_new (const LinseedImage *source);
void ls_row_cache_free (LsRowCache *row_cache);
/* Stands in for the source. It asks the source only for rows that it does not hold. */
const LinseedImage *ls_row_cache_get_image (const LsRowCache *row_cache);
/* Says which part of the image is about to be read, so that rows of no use can be dropped. */
void ls_row_cache_expect (LsRowCache *row_cache, LsRect needed);
/* Whether the source has failed since then, which no other device would put right. */
gboolean ls_row_cache_source_failed (const LsRowCache *row_cache);
