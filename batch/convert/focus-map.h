/* A picture that is white on another's subject. */
#pragma once

#include "convert/reader.h"

typedef struct BatchFocusMap BatchFocusMap;

/* Reads the file's first page. An error names the file. */
BatchFocusMap *batch_focus_map_open (const char *path, GError **error);
/* The map for pixels that are stored under this EXIF orientation. It is the focus map's own, and
 * lasts until the next call. */
LinseedImage *batch_focus_map_get (BatchFocusMap *map, int orientation, GError **error);
void batch_focus_map_free (BatchFocusMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchFocusMap, batch_focus_map_free)
