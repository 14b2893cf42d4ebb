/* A comparison on one of GIMP's drawables, as the dialog or a script asks for it. */
#pragma once

#include "plugin/host/host.h"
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

/* Runs a request on a thread of its own, which alone may call GIMP until the runner has ended. */
typedef struct Runner Runner;

/* The last call, with the listener's data. It may free the runner. */
typedef void (*RunnerEndFunc) (const GError *error, void *data);

/* Takes the request. The functions are called from the default main context. */
Runner *runner_new (Request *request, HostItem item, StudyListener listener, RunnerEndFunc ended);
/* Returns at once. A run of GIMP's own filter is seen to its end. */
void runner_stop (Runner *runner);
/* Stops, waits for the thread, and calls nothing more. */
void runner_free (Runner *runner);
