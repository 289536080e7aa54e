// Arrays and texel formats, as the API names them.
#pragma once

#include "api/Api.h"
#include "core/HandleTable.h"
#include "core/texture/Array.h"

namespace chip::api {

inline texture::Array &arrayOf(hipArray_const_t handle) { return Handles<texture::Array>::get(handle); }

/// Throws InvalidChannelDescriptor.
texture::TexelFormat formatOf(const hipChannelFormatDesc &channels);
/// Throws InvalidValue.
texture::TexelFormat formatOf(hipArray_Format format, unsigned channels);

hipChannelFormatDesc channelsOf(texture::TexelFormat format);
hipArray_Format arrayFormatOf(texture::TexelFormat format);

} // namespace chip::api
