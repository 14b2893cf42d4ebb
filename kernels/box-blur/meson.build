vector_sources += files('cpu-samples.c')
