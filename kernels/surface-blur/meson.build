vector_sources += files('cpu-counts.c')
