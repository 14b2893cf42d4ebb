/* What says where a picture was taken, or what place it shows. */
#pragma once

#include "metadata/metadata.h"

/* Captions, comments and keywords stay, whatever they say, and so does the author's address. */
void batch_metadata_strip_location (BatchMetadata *metadata, BatchNotes *notes);
