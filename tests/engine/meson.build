foreach name : ['devices', 'presets', 'margin']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: linseed_private_dep),
    protocol: 'tap',
    suite: 'engine',
    timeout: 600,
  )
endforeach
