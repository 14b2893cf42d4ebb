plugin_common_dep = declare_dependency(
  link_with: static_library(
    'plugin-common',
    files('arguments.c', 'labels.c', 'source.c'),
    dependencies: [gegl_dep, linseed_static_dep, math_dep],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: include_directories('.'),
  dependencies: [gegl_dep, linseed_static_dep, math_dep],
)
