vector_sources += files('cpu-mask.c', 'cpu-rows.c')
