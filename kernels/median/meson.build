vector_sources += files('cpu-histogram.c', 'cpu-network.c', 'cpu-ranks.c')
