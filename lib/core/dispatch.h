/* Names for code that is built once for each entry of `instruction_sets`. */
#ifndef TDF_CORE_DISPATCH_H
#define TDF_CORE_DISPATCH_H

#include <tdafeat/core.h>

/* Declares the three builds of `name`. */
#define TDF_EACH_ISA(name) name##_plain, name##_avx2, name##_avx512

/* The one that is being built, in a source compiled with TDF_ISA. */
#define TDF_THIS_ISA(name) TDF_EXPAND_ISA(name, TDF_ISA)
#define TDF_EXPAND_ISA(name, isa) TDF_PASTE_ISA(name, isa)
#define TDF_PASTE_ISA(name, isa) name##_##isa

/* The address of the one for a tdafeat_cpu. */
#if defined(__x86_64__)
#define TDF_FOR_CPU(name, cpu)                                                                     \
    ((cpu) == TDAFEAT_CPU_AVX512 ? &name##_avx512                                                  \
     : (cpu) == TDAFEAT_CPU_AVX2 ? &name##_avx2                                                    \
                                 : &name##_plain)
#else
#define TDF_FOR_CPU(name, cpu) ((void)(cpu), &name##_plain)
#endif

#endif
