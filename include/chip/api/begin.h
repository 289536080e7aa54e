// Defines the macros that shared API text is written in. Define CHIP_PICK(hip, cuda) first, as one of its arguments,
// and include end.h afterwards.

/// A name with the dialect's prefix.
#define CHIP_(name) CHIP_PICK(hip##name, cuda##name)

#define CHIP_VOID void

#ifdef __cplusplus
#define CHIP_CONSTANT(name, value) static constexpr auto name = value
#define CHIP_DEFAULT(value) = value
#else
#define CHIP_CONSTANT(name, value) enum { name = value }
#define CHIP_DEFAULT(value)
#endif
