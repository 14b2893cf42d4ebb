plugin = executable(
  'linseed',
  plugin_sources + files('host.c', 'main.c'),
  dependencies: host_dep,
  install: true,
  install_dir: dependency('gimp-3.0').get_variable('gimplibdir', pkgconfig_define: in_prefix)
  / 'plug-ins/linseed',
)
