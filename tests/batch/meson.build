foreach name : ['commands', 'corpus', 'damage', 'filters', 'formats', 'metadata', 'runs']
  test(
    name,
    python,
    args: pytest + [files('test_' + name + '.py')],
    env: test_environment,
    suite: 'batch',
    depends: linseed_command,
    timeout: 600,
  )
endforeach
