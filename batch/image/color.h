/* What a picture's samples mean. However a file says it, it becomes an ICC profile. */
#pragma once

#include <glib.h>

/* Transfer characteristics, as ITU-T H.273 numbers them. */
enum
{
  BATCH_TRANSFER_LINEAR = 8,
  BATCH_TRANSFER_SRGB = 13,
  BATCH_TRANSFER_PQ = 16,
  BATCH_TRANSFER_HLG = 18,
};

/* Code points of H.273, as in PNG's cICP and HEIF's nclx. */
typedef struct
{
  int primaries, transfer;
} BatchCicp;

/* Chromaticities, each as x and y. */
typedef struct
{
  double white[2], red[2], green[2], blue[2];
} BatchGamut;

/* The light of an encoded sample: its power, or else by a table, or else by sRGB's curve. */
typedef struct
{
  double gamma;
  const guint16 *table;
  guint table_size;
} BatchTone;

typedef struct
{
  gboolean is_decided;
  GBytes *profile;    /* NULL for sRGB, which in float samples is linear */
  BatchCicp cicp;     /* zero unless the file has code points */
  GBytes *png_chunks; /* how a PNG file said it, or NULL */
} BatchColor;

/* A reader offers what its file says, from the highest rank down. The first offer that is usable
 * for this many color channels decides. profile and gamut may be NULL. */
void batch_color_offer_profile (BatchColor *color, int channels, GBytes *profile);
void batch_color_offer_cicp (BatchColor *color, int channels, BatchCicp cicp);
void batch_color_offer_gamut (BatchColor *color, int channels, const BatchGamut *gamut,
                              BatchTone tone);
/* Whether the profile, if there is one, shows the colors that sRGB does. */
gboolean batch_color_is_srgb (const BatchColor *color);
gboolean batch_color_is_hdr (const BatchColor *color);
/* For linear samples that have been given sRGB's curve. */
void batch_color_set_srgb_curve (BatchColor *color);
/* Spells out the sRGB that no profile means. */
void batch_color_set_srgb_profile (BatchColor *color, int channels);
void batch_color_clear (BatchColor *color);

/* The light of a PQ or HLG signal, where the largest signal gives 1. */
double batch_hdr_get_light (int transfer, double signal);
