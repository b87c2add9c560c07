# The commands themselves are tested by pytest.
if is_variable('cli_dep') and '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzz_series', 'fuzz_series.c', dependencies: cli_dep, link_args: '-fsanitize=fuzzer')
endif
