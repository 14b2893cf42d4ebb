/* Finds the images among the inputs, and names their outputs. */
#pragma once

#include "run/options.h"
#include "run/task.h"

/* Adds a file's task, or those of a folder's images, to the worklist. folder is where outputs go,
 * or NULL if OUTPUT is a file or there is none. */
void batch_gather (BatchWorklist *worklist, const BatchOptions *options, const char *input,
                   const char *folder);
