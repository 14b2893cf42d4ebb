/* Finds the images among the inputs, and names their outputs. */
#pragma once

#include "plan.h"

/* Adds a file's task, or those of a folder's images, to the plan. folder is where outputs go, or
 * NULL if OUTPUT is a file or there is none. */
void batch_gather (BatchPlan *plan, const BatchOptions *options, const char *input,
                   const char *folder);
