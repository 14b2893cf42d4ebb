/* The size that --resize gives a picture. */
#pragma once

#include "io/message.h"

/* All zero leaves every size as it is. */
typedef struct
{
  int width, height; /* of the box to fit, as the viewer sees it */
  double percent;    /* where there is no box */
  gboolean enlarges;
} BatchResize;

/* Reads "2048", "3000x2000" or "50%". */
gboolean batch_resize_parse (BatchResize *resize, const char *text, GError **error);
/* Changes the size of pixels that are stored under this EXIF orientation. */
void batch_resize_fit (const BatchResize *resize, int orientation, int *width, int *height);
