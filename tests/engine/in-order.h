/* A stand-in for a file: a test fails if a row is read twice or out of order. */
#pragma once

#include "base/image.h"

typedef struct
{
  LinseedImage *image;
  int next_row;
  int failing_row; /* where reading ends with a G_FILE_ERROR, or 0 */
} InOrder;

/* A LinseedReadFunc, whose data is an InOrder. */
static inline gboolean
in_order_read (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
               GError **error)
{
  InOrder *file = data;

  g_assert_cmpint (y, ==, file->next_row);
  file->next_row += height;
  if (file->failing_row == 0 || file->next_row <= file->failing_row)
    return ls_image_read (file->image, (LsRect){ x, y, width, height }, pixels, stride, error);
  g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_IO, "the file ends early");
  return FALSE;
}
