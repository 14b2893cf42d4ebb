/* A chain of libvips operations, each applied to the result of the one before. */
#pragma once

#include "image/libvips.h"

/* After a step fails the later ones do nothing, and image stays the last good result. */
typedef struct
{
  VipsImage *image;
  VipsImage *next;
  gboolean failed;
} BatchChain;

BatchChain batch_chain_start (VipsImage *image);
void batch_chain_clear (BatchChain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BatchChain, batch_chain_clear)

/* BATCH_APPLY (&chain, vips_cast, VIPS_FORMAT_UCHAR) */
#define BATCH_APPLY(chain, operation, ...)                                                         \
  batch_chain_advance (                                                                            \
      (chain), (chain)->failed || operation ((chain)->image, &(chain)->next, ##__VA_ARGS__, NULL))
void batch_chain_advance (BatchChain *chain, gboolean failed);

/* Multiplies each sample and stores it in this format, rounded if that is an integer one. */
void batch_chain_scale (BatchChain *chain, double factor, VipsBandFormat format);
/* Marks the image as gray or RGB, with the range of its format. */
void batch_chain_label (BatchChain *chain);
/* Leaves behind all that a loader attached, and attaches this profile, which may be NULL. */
void batch_chain_set_profile (BatchChain *chain, GBytes *profile);
/* Turns the pixels as this EXIF orientation says. They must be held. */
void batch_chain_turn (BatchChain *chain, int orientation);
void batch_chain_add_alpha (BatchChain *chain);
/* RGB becomes one channel of floats, rounded as the engine rounds whole samples. Alpha stays. */
void batch_chain_to_brightness (BatchChain *chain);
/* Computes the whole image, so that it can be read in any order. */
void batch_chain_hold (BatchChain *chain);
gboolean batch_chain_check (const BatchChain *chain, GError **error);

/* The value of white: 1 in a float image. */
double batch_full_range (VipsBandFormat format);

static inline gboolean
batch_image_has_alpha (const VipsImage *image)
{
  return image->Bands % 2 == 0;
}

typedef struct
{
  int width, height, channels;
  VipsBandFormat format;
} BatchShape;

/* Fills or takes one row. Rows come once each, from the top, on any thread. */
typedef gboolean (*BatchRowFunc) (void *data, int y, guint8 *row, GError **error);

/* An image whose rows the function makes when they are needed. It owns the data, if free_data is
 * given. The first failure is kept in *failure, which must outlive the image. */
VipsImage *batch_image_from_rows (BatchShape shape, BatchRowFunc make_row, void *data,
                                  GDestroyNotify free_data, GError **failure);
/* Hands each row to the function, which may change it, while the next ones are computed. The error
 * stays unset if it is the image that fails. */
gboolean batch_image_to_rows (VipsImage *image, BatchRowFunc take_row, void *data, GError **error);
gboolean batch_image_copy (VipsImage *image, VipsRect rect, guint8 *pixels, gsize stride);
