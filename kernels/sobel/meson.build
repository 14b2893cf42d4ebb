vector_sources += files('cpu-integers.c')
