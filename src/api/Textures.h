#pragma once

#include "api/Api.h"
#include "core/texture/Object.h"

namespace chip::api {

/// On the current device. `view` may be null. Where it is given, `format` replaces the resource's own.
texture::Object &createTexture(const hipResourceDesc &resource, const hipTextureDesc &sampling,
                               const hipResourceViewDesc *view, std::optional<texture::TexelFormat> format = {});

hipTextureDesc samplingOf(const textureReference &reference);
/// The driver API's HIP_TRSF flags.
unsigned flagsOf(const hipTextureDesc &sampling);

} // namespace chip::api
