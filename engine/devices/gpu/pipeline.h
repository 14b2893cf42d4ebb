#pragma once

#include "plan/device.h"

/* How every GPU runs a plan. */
extern const LsDeviceTable ls_pipeline_table;
