# These hold no state and export nothing, so libtdafeat-baselines links its own copy of them.
context_services = files('memory.c', 'numbers.c', 'report.c', 'threads.c')
sources += context_services + files('context.c', 'cpu.c', 'diagram.c', 'record.c')

# The flags for each tdafeat_cpu level, as tdf_best_cpu() detects them. A module builds its kernels
# once for each entry, with TDF_ISA set to the name.
instruction_sets = {'plain': []}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mavx512vbmi'],
  }
endif
