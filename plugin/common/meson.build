plugin_common_deps = [
  gegl_dep,
  dependency('lcms2', include_type: 'system'),
  linseed_static_dep,
  math_dep,
]
plugin_common_dep = declare_dependency(
  link_with: static_library(
    'plugin-common',
    files('../../color/icc-curve.c', 'arguments.c', 'source.c'),
    dependencies: plugin_common_deps,
    include_directories: root_include,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: root_include,
  dependencies: plugin_common_deps,
)
