plugin_common_dep = declare_dependency(
  link_with: static_library(
    'plugin-common',
    files('arguments.c', 'source.c'),
    dependencies: [gegl_dep, linseed_static_dep, math_dep],
    include_directories: root_include,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: root_include,
  dependencies: [gegl_dep, linseed_static_dep, math_dep],
)
