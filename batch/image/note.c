#include "image/note.h"

static const struct
{
  const char *name;
  const char *text;
} notes[BATCH_NOTE_COUNT] = {
  [BATCH_NOTE_ALPHA] = { "alpha",
                         N_ ("the output cannot hold alpha; transparent areas became white") },
  [BATCH_NOTE_DEPTH] = { "depth", N_ ("the output cannot hold the input's depth; samples were "
                                      "rounded to fewer bits") },
  [BATCH_NOTE_RANGE] = { "range", N_ ("the output cannot hold float or signed samples; any below "
                                      "black or above white were clipped") },
  [BATCH_NOTE_PRECISION] = { "precision",
                             N_ ("samples were filtered as 32-bit floats, which keep 24 bits") },
  [BATCH_NOTE_COLOR] = { "color", N_ ("the output cannot hold color; it became gray") },
  [BATCH_NOTE_PALETTE] = { "palette", N_ ("GIF holds 256 colors and no partial transparency; the "
                                          "picture was reduced to fit") },
  [BATCH_NOTE_CHANNELS] = { "channels", N_ ("channels beyond color and alpha were left out") },
  [BATCH_NOTE_CMYK] = { "cmyk", N_ ("CMYK was converted to sRGB through its profile") },
  [BATCH_NOTE_CMYK_ASSUMED] = { "cmyk-assumed", N_ ("CMYK without a profile was converted to sRGB, "
                                                    "assuming a common press profile") },
  [BATCH_NOTE_SRGB] = { "srgb", N_ ("the output cannot hold this color space; colors were "
                                    "converted to sRGB") },
  [BATCH_NOTE_HDR] = { "hdr", N_ ("HDR samples were kept, under a color profile that shows them at "
                                  "standard range") },
  [BATCH_NOTE_METADATA] = { "metadata", N_ ("some metadata was left out: it does not fit the "
                                            "output, or could hold the unfiltered picture") },
  [BATCH_NOTE_EXTRA_IMAGES] = { "extra-images",
                                N_ ("only the main picture was kept, not the gain map, video clip "
                                    "or other pictures stored with it") },
  [BATCH_NOTE_LAYERS] = { "layers", N_ ("only the merged picture was kept, not its layers") },
  [BATCH_NOTE_TIMING] = { "timing", N_ ("the output cannot hold an animation; its frames became "
                                        "pages, without their timing") },
  [BATCH_NOTE_CLIPPED] = { "clipped",
                           N_ ("distances reach the most that the samples hold, and stop "
                               "there; use --scale fit, or write a text chart") },
  [BATCH_NOTE_NO_DATA] = { "no-data", N_ ("samples that mark missing data were taken as ordinary "
                                          "values, and may have spoiled those around them") },
};

const char *
batch_note_get_name (BatchNote note)
{
  return notes[note].name;
}

const char *
batch_note_get_text (BatchNote note)
{
  return _ (notes[note].text);
}
