vector_sources += files('cpu-full.c', 'cpu-odd-even.c')
