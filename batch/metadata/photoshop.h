/* Photoshop's image resources, and the IPTC records that a JPEG keeps among them. */
#pragma once

#include "metadata/xmp.h"

/* Whether an IPTC dataset, by its record and its number, is to go. */
typedef gboolean (*BatchIptcTest) (guint64 record, guint64 number);

/* These give NULL if nothing is left. */
GBytes *batch_iptc_clean (BatchBytes records, BatchNotes *notes);
GBytes *batch_iptc_remove (BatchBytes records, BatchIptcTest is_unwanted, BatchNotes *notes);
/* Leaves out the IPTC records too. */
GBytes *batch_resources_clean (BatchBytes resources, BatchTurn turn, BatchNotes *notes);

BatchBytes batch_resources_get_iptc (BatchBytes resources);
BatchResolution batch_resources_get_resolution (BatchBytes resources);
/* Puts the two together again. Either may be NULL, and if both are, so is the result. */
GBytes *batch_resources_join (GBytes *resources, GBytes *iptc);
