/* Filters files and folders. */
#pragma once

#include "run/options.h"

BatchExit batch_run (const BatchOptions *options);
