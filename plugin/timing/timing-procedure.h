#pragma once

#include "procedure.h"

/* plug-in-linseed-timing: the dialog, or for a script the report as JSON. */
gboolean timing_procedure_run (const Procedure *procedure, const Call *call, GError **error);
