vector_sources += files('cpu-bytes.c', 'cpu-enlarge.c', 'cpu-mixed.c', 'cpu-shrink.c', 'cpu-smooth.c')
