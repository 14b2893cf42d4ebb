/* A comparison on one of GIMP's drawables, as the dialog or a script asks for it. */
#pragma once

#include "host.h"
#include "report/timing/study.h"

/* Owns what it points to. */
typedef struct
{
  LinseedRecipe *recipe;
  GPtrArray *devices; /* names */
  gboolean in_gimp;   /* also from click to result, and GIMP's own filter; not with sizes */
  GArray *sizes, *blocks;
  guint runs;
  double longest;
} Request;

/* Takes the recipe. */
Request *request_new (LinseedRecipe *recipe);
void request_free (Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Request, request_free)

LinseedComparison *request_new_comparison (const Request *request);
/* Only reads the drawable. No other thread may call GIMP meanwhile. */
gboolean request_run (const Request *request, HostItem item, LinseedComparison *comparison,
                      StudyListener listener, GError **error);
