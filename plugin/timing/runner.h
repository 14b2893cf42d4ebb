/* Runs a request on a thread of its own, which alone may call GIMP until the runner has ended. */
#pragma once

#include "request.h"

/* Called from the default main context. */
typedef struct
{
  void (*starting) (const Result *result, double fraction, void *data);
  void (*found) (Result *result, void *data);      /* takes the result */
  void (*ended) (const GError *error, void *data); /* the last call; it may free the runner */
  void *data;
} RunnerCallbacks;

typedef struct Runner Runner;

/* Takes the request. */
Runner *runner_new (Request *request, HostItem item, RunnerCallbacks callbacks);
/* Returns at once. A run of GIMP's own filter is seen to its end. */
void runner_stop (Runner *runner);
/* Stops, waits for the thread, and calls nothing more. */
void runner_free (Runner *runner);
