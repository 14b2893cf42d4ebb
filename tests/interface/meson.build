interface_parts = [linseed_command]
foreach gimp, built : plugins
  interface_parts += [built['program'], probes[gimp], gegl_module, list_operations]
endforeach

# Also among the plug-in's tests, which are all that run for a second GIMP.
test(
  'interface',
  python,
  args: pytest + files('test_interface.py'),
  env: test_environment,
  suite: ['interface', 'plugin'],
  depends: interface_parts,
  timeout: 300,
)
run_target(
  'record-interface',
  command: [python, files('test_interface.py')],
  env: test_environment,
  depends: interface_parts,
)
