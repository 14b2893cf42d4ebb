#pragma once

#include "devices/device.h"

/* How every GPU runs a plan. */
extern const LsDeviceTable ls_pipeline_table;
