// Declares one dialect's functions.

// With per-thread default streams, each name is bound to the symbol that treats the null stream that way.
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) || defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define CHIP_SYMBOL_OF(prefix, name) __asm__(prefix #name "_spt")
#else
#define CHIP_SYMBOL_OF(prefix, name)
#endif

#define CHIP_IN_Both(...) __VA_ARGS__
#define CHIP_IN_Hip(...) CHIP_PICK(CHIP_IN_Both, CHIP_IN_Internal)(__VA_ARGS__)
#define CHIP_IN_Cuda(...) CHIP_PICK(CHIP_IN_Internal, CHIP_IN_Both)(__VA_ARGS__)
#define CHIP_IN_Compiler(...)
#define CHIP_IN_Internal(...)
#define CHIP_FUNCTION(dialects, name, kind, parameters)                                                                \
  CHIP_IN_##dialects(CHIP_(Error_t) CHIP_PICK(hip##name, cuda##name)                                                   \
                         parameters CHIP_SYMBOL_OF(CHIP_PICK("hip", "cuda"), name);)
#define CHIP_SYNONYM CHIP_FUNCTION
#define CHIP_GETTER(dialects, name, implementation, Result, parameters)                                                \
  CHIP_IN_##dialects(Result CHIP_PICK(hip##name, cuda##name) parameters;)

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
#include <chip/api/functions.def>

// Clang turns <<<...>>> into calls of these, in either dialect.
#if (defined(__HIP__) || defined(__CUDA__)) && !defined(CHIP_LAUNCH_DECLARED)
#define CHIP_LAUNCH_DECLARED
CHIP_(
Error_t) __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, CHIP_( Stream_t) stream = 0)
    CHIP_SYMBOL_OF("__hip", PushCallConfiguration);
CHIP_(
Error_t) hipLaunchKernel(const void *, dim3, dim3, void **, size_t, CHIP_( Stream_t));
CHIP_(
Error_t) hipLaunchKernel_spt(const void *, dim3, dim3, void **, size_t, CHIP_( Stream_t));
#endif
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#undef CHIP_SYMBOL_OF
#undef CHIP_IN_Both
#undef CHIP_IN_Hip
#undef CHIP_IN_Cuda
#undef CHIP_IN_Compiler
#undef CHIP_IN_Internal
#undef CHIP_FUNCTION
#undef CHIP_SYNONYM
#undef CHIP_GETTER
