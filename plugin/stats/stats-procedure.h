/* Filters > Linseed > Statistics. */
#pragma once

#include "procedure.h"

gboolean stats_procedure_run (const Procedure *procedure, const Call *call, GError **error);
