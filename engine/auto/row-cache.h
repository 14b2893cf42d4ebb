/* A host copy of the rows lately read from a streamed image. A file is often read only once and in
 * order, and this lets another device take up a job where the first one stopped. */
#pragma once

#include "base/image.h"

typedef struct LsReplay LsReplay;

/* The source must outlive it. */
LsReplay *ls_replay_new (const LinseedImage *source);
void ls_replay_free (LsReplay *replay);
/* Stands in for the source. It asks the source only for rows that it does not hold. */
const LinseedImage *ls_replay_get_image (const LsReplay *replay);
/* Says which part of the image is about to be read, so that rows of no use can be dropped. */
void ls_replay_expect (LsReplay *replay, LsRect needed);
/* Whether the source has failed since then, which no other device would mend. */
gboolean ls_replay_source_failed (const LsReplay *replay);
