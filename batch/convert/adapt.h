/* Fits filtered pixels to what the output's format can hold. */
#pragma once

#include "convert/reader.h"

/* The bits per sample that the output gets. */
int batch_adapt_get_bits (const BatchReader *reader, const BatchFormat *format);
void batch_adapt (BatchChain *chain, const BatchReader *reader, const BatchFormat *format,
                  BatchNotes *notes);
