test('monitor', executable('test_monitor', 'test_monitor.c', dependencies: test_deps), suite: 'monitor')
