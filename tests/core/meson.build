foreach name : ['context', 'diagram']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: test_deps), suite: 'core')
endforeach
