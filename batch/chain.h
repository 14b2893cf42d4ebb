/* A chain of libvips operations, each applied to the result of the one before. */
#pragma once

#include "message.h"

#include <vips/vips.h>

/* After a step fails the later ones do nothing, and image stays the last good result. */
typedef struct
{
  VipsImage *image;
  VipsImage *next;
  gboolean failed;
} BatchChain;

gboolean batch_libvips_start (GError **error);
/* Loads the module, if any, that holds this loader and its format's saver. Should that fail, so do
 * they. */
void batch_libvips_need (const char *loader);
/* Sets the error to "WHAT (libvips's words)" and returns FALSE. */
gboolean batch_libvips_fail (GError **error, const char *what);

BatchChain batch_chain_start (VipsImage *image);
void batch_chain_clear (BatchChain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BatchChain, batch_chain_clear)

/* BATCH_STEP (&chain, vips_cast, VIPS_FORMAT_UCHAR) */
#define BATCH_STEP(chain, operation, ...)                                                          \
  batch_chain_advance (                                                                            \
      (chain), (chain)->failed || operation ((chain)->image, &(chain)->next, ##__VA_ARGS__, NULL))
void batch_chain_advance (BatchChain *chain, gboolean failed);

/* Multiplies each sample and stores it in this format, rounded if that is an integer one. */
void batch_chain_scale (BatchChain *chain, double factor, VipsBandFormat format);
/* Marks the image as gray or RGB, with the range of its format. */
void batch_chain_label (BatchChain *chain);
/* Computes the whole image, so that it can be read in any order. */
void batch_chain_hold (BatchChain *chain);
gboolean batch_chain_check (const BatchChain *chain, GError **error);

/* The value of white: 1 in a float image. */
double batch_full_range (VipsBandFormat format);
/* An image with the same metadata and format, whose rows generate() is asked for once, in order. */
VipsImage *batch_image_generate (VipsImage *like, int width, int height, VipsGenerateFn generate,
                                 void *data);
/* A copy of the metadata block of this name, or NULL. */
GBytes *batch_image_get_block (VipsImage *image, const char *name);
/* A size of 0 removes the block. */
void batch_image_set_block (VipsImage *image, const char *name, const void *data, gsize size);
