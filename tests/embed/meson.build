test('embedding', executable('test_embedding', 'test_embedding.c', dependencies: test_deps), suite: 'embed')
