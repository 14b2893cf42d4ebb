/* Pictures that follow one another in a pipe, as ffmpeg sends the frames of a video. */
#pragma once

#include "run/worker.h"

/* Filters them to standard output, several at a time and in order. The first that fails ends it. */
BatchResult batch_filter_video (const BatchTask *task, const BatchWorkerContext *job);
