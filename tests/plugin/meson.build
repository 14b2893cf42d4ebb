foreach gimp, built : plugins
  probe = executable('probe-' + gimp, 'probe.c', dependencies: built['dependency'])
  test(
    gimp + '-headless',
    python,
    args: pytest + files('test_refusals.py'),
    env: test_environment + {'LINSEED_GIMP': gimp.substring(-1)},
    suite: 'plugin',
    depends: [built['program'], gegl_module, probe],
    timeout: 300,
  )
endforeach
