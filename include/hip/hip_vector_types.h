#pragma once

#include <chip/vector_types.h>
