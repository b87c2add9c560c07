test('embedding', executable('test_embedding', 'test_embedding.c', dependencies: test_deps), suite: 'embed')
test('suggest', executable('test_suggest', 'test_suggest.c', dependencies: test_deps), suite: 'embed')
