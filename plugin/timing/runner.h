/* Runs a request on a thread of its own, which alone may call GIMP until the runner has ended. */
#pragma once

#include "request.h"

/* The last call, with the listener's data. It may free the runner. */
typedef void (*RunnerEndFunc) (const GError *error, void *data);

typedef struct Runner Runner;

/* Takes the request. The functions are called from the default main context. */
Runner *runner_new (Request *request, HostItem item, StudyListener listener, RunnerEndFunc ended);
/* Returns at once. A run of GIMP's own filter is seen to its end. */
void runner_stop (Runner *runner);
/* Stops, waits for the thread, and calls nothing more. */
void runner_free (Runner *runner);
