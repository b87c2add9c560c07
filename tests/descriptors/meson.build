foreach name : ['descriptors', 'distance', 'sublevel', 'vectorize']
  program = executable('test_' + name, 'test_' + name + '.c', 'bars.c', dependencies: test_deps)
  test(name, program, suite: 'descriptors')
endforeach
