# Timings and statistics for both front ends: tables, plots and files. GIMP brings all that
# this links. Each front end adds its own copy of the engine.
report_deps = [
  glib_dep,
  math_dep,
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('pangocairo', include_type: 'system'),
  dependency('cairo-svg', include_type: 'system'),
  dependency('cairo-png', include_type: 'system'),
]

report_dep = declare_dependency(
  link_with: static_library(
    'report',
    files(
      'axis.c',
      'histogram.c',
      'json.c',
      'legend.c',
      'load.c',
      'notes.c',
      'painter.c',
      'plot-devices.c',
      'plot-lines.c',
      'plot.c',
      'result.c',
      'results-table.c',
      'results.c',
      'save.c',
      'series.c',
      'statistics.c',
      'study-text.c',
      'study.c',
      'table.c',
      'text.c',
    ),
    include_directories: public_include,
    dependencies: report_deps,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: include_directories('.'),
  dependencies: report_deps,
)
