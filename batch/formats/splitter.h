/* Finds where one picture in a pipe ends and the next begins. */
#pragma once

#include "io/message.h"

typedef struct BatchSplitter BatchSplitter;

/* The descriptor stays the caller's. */
BatchSplitter *batch_splitter_new (int fd);
void batch_splitter_free (BatchSplitter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchSplitter, batch_splitter_free)

/* Makes the next picture, with whatever trails it, the content of the file. What has no known end
 * is one picture, and so is an empty pipe. Returns FALSE at the end, without an error. */
gboolean batch_splitter_next (BatchSplitter *self, int file, GError **error);

/* Where the samples of a whole 8-bit PPM lie. For any other picture the width is 0. */
typedef struct
{
  int width, height;
  guint64 offset;
} BatchRawFrame;

/* Of the last picture. */
BatchRawFrame batch_splitter_get_raw (const BatchSplitter *self);
/* Whether more comes within a second. After this, only free it. */
gboolean batch_splitter_has_more (const BatchSplitter *self);
/* From any thread: ends the wait for the pipe, now and from now on, as if that had ended. */
void batch_splitter_cancel (BatchSplitter *self);

/* Whether the file holds pictures one after another. */
gboolean batch_splitter_finds_several (int fd);
