/* What a conversion lost or assumed. Each is said once in a run, and listed by file in a report. */
#pragma once

#include "io/message.h"

typedef enum
{
  BATCH_NOTE_ALPHA,
  BATCH_NOTE_DEPTH,
  BATCH_NOTE_RANGE,
  BATCH_NOTE_PRECISION,
  BATCH_NOTE_COLOR,
  BATCH_NOTE_PALETTE,
  BATCH_NOTE_CHANNELS,
  BATCH_NOTE_CMYK,
  BATCH_NOTE_CMYK_ASSUMED,
  BATCH_NOTE_SRGB,
  BATCH_NOTE_HDR,
  BATCH_NOTE_METADATA,
  BATCH_NOTE_EXTRA_IMAGES,
  BATCH_NOTE_LAYERS,
  BATCH_NOTE_TIMING,
  BATCH_NOTE_CLIPPED,
  BATCH_NOTE_NO_DATA,
  BATCH_NOTE_COUNT,
} BatchNote;

/* A set of notes. */
typedef guint BatchNotes;
#define BATCH_NOTED(note) (1U << (note))

const char *batch_note_get_name (BatchNote note);
const char *batch_note_get_text (BatchNote note);
