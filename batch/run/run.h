/* Filters files and folders. */
#pragma once

#include "tasks/options.h"

BatchExit batch_run (const BatchOptions *options);
