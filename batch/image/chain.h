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
/* Computes the whole image, so that it can be read in any order. */
void batch_chain_hold (BatchChain *chain);
gboolean batch_chain_check (const BatchChain *chain, GError **error);

/* The value of white: 1 in a float image. */
double batch_full_range (VipsBandFormat format);
/* An image with the same metadata and format, whose rows generate() is asked for once, in order. */
VipsImage *batch_image_generate (VipsImage *like, int width, int height, VipsGenerateFn generate,
                                 void *data);
