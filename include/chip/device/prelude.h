// What the compilers include before any other header. The standard library's templates and using-declarations see
// only the device overloads declared before them, and clang's wrappers of its headers need the qualifiers.
#pragma once

#include "c_library.h"
#include "math_functions.h"
