// Texture and surface objects.
#include "api/Textures.h"

#include "api/Arrays.h"
#include "core/Runtime.h"

#include <algorithm>
#include <bit>

namespace chip::api {

using texture::Image;
using texture::Object;
using texture::TexelFormat;

namespace {

struct Description {
  hipResourceDesc resource;
  hipTextureDesc sampling;
  hipResourceViewDesc view;
};

Description &descriptionOf(hipTextureObject_t object) {
  return std::any_cast<Description &>(Object::of(object).description);
}

std::vector<Image> imagesOf(const hipResourceDesc &resource) {
  switch (resource.resType) {
  case hipResourceTypeArray: return {texture::imageOf(Handles<texture::Array>::share(resource.res.array.array))};
  case hipResourceTypeMipmappedArray: {
    std::vector<Image> images;
    for (const auto &level : Handles<texture::MipmappedArray>::get(resource.res.mipmap.mipmap).levels())
      images.push_back(texture::imageOf(level));
    return images;
  }
  case hipResourceTypeLinear: {
    const auto &[texels, channels, bytes] = resource.res.linear;
    TexelFormat format = formatOf(channels);
    return {texture::imageInMemory(texels, format, bytes / format.bytes(), 1, bytes)};
  }
  case hipResourceTypePitch2D: {
    const auto &[texels, channels, width, height, pitch] = resource.res.pitch2D;
    require(width <= texture::maxWidth, "the texture is too wide");
    return {texture::imageInMemory(texels, formatOf(channels), width, height, pitch)};
  }
  }
  fail(Status::InvalidValue, "there is no such type of resource");
}

/// The formats come in threes, of 1, 2 and 4 channels.
TexelFormat formatOf(hipResourceViewFormat format) {
  constexpr hipArray_Format channelFormats[] = {HIP_AD_FORMAT_UNSIGNED_INT8,  HIP_AD_FORMAT_SIGNED_INT8,
                                                HIP_AD_FORMAT_UNSIGNED_INT16, HIP_AD_FORMAT_SIGNED_INT16,
                                                HIP_AD_FORMAT_UNSIGNED_INT32, HIP_AD_FORMAT_SIGNED_INT32,
                                                HIP_AD_FORMAT_HALF,           HIP_AD_FORMAT_FLOAT};
  unsigned index = format - 1u;
  require(index / 3 < std::size(channelFormats), "the view's format is unknown or block-compressed");
  return api::formatOf(channelFormats[index / 3], 1 << index % 3);
}

void reinterpret(std::vector<Image> &images, TexelFormat format) {
  for (Image &image : images) {
    require(format.bytes() == image.format.bytes(), "the new format's texels have another size");
    image.format = format;
  }
}

void narrow(std::vector<Image> &images, const hipResourceViewDesc &view) {
  require(images[0].array != nullptr, "only an array can have a view");
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.lastMipmapLevel < images.size(),
          "the view's levels are not the array's");
  if (view.format != hipResViewFormatNone)
    reinterpret(images, formatOf(view.format));
  images = {images.begin() + view.firstMipmapLevel, images.begin() + view.lastMipmapLevel + 1};
  unsigned flags = images[0].array->shape().flags;
  if (!(flags & hipArrayLayered))
    return;
  size_t faces = flags & hipArrayCubemap ? 6 : 1;
  require(view.firstLayer <= view.lastLayer && view.lastLayer < images[0].depth / faces,
          "the view's layers are not the array's");
  for (Image &image : images) {
    image.corner.address += view.firstLayer * faces * image.corner.pitch.slice;
    image.depth = (view.lastLayer - view.firstLayer + 1) * faces;
  }
}

texture::Descriptor samplerOf(const hipTextureDesc &sampling, TexelFormat format, bool filterable) {
  auto checked = [](unsigned value, unsigned highest) {
    require(value <= highest, "a mode of the texture is unknown");
    return value;
  };
  texture::Descriptor sampler{};
  for (int axis = 0; axis < 3; ++axis)
    sampler.address_modes[axis] = checked(sampling.addressMode[axis], hipAddressModeBorder);
  sampler.linear_filter = checked(sampling.filterMode, hipFilterModeLinear) && filterable;
  sampler.linear_level_filter = checked(sampling.mipmapFilterMode, hipFilterModeLinear);
  sampler.normalized_read = checked(sampling.readMode, hipReadModeNormalizedFloat);
  sampler.normalized_coordinates = sampling.normalizedCoords != 0;
  sampler.srgb = sampling.sRGB != 0;
  std::ranges::copy(sampling.borderColor, sampler.border);
  sampler.level_bias = sampling.mipmapLevelBias;
  sampler.min_level = sampling.minMipmapLevelClamp;
  sampler.max_level = sampling.maxMipmapLevelClamp;
  if (format.kind != TexelFormat::Float) {
    require(!sampler.normalized_read || format.channelBytes < 4, "32-bit integers cannot be read as normalized floats",
            Status::InvalidNormSetting);
    require(sampler.normalized_read || !sampler.linear_filter, "integers cannot be filtered",
            Status::InvalidFilterSetting);
  }
  return sampler;
}

hipResourceDesc runtimeFormOf(const HIP_RESOURCE_DESC &given) {
  require(!given.flags, "the resource's flags must be 0");
  hipResourceDesc resource{static_cast<hipResourceType>(given.resType)};
  if (given.resType == HIP_RESOURCE_TYPE_LINEAR) {
    const auto &[texels, format, channels, bytes] = given.res.linear;
    resource.res.linear = {texels, channelsOf(api::formatOf(format, channels)), bytes};
  } else if (given.resType == HIP_RESOURCE_TYPE_PITCH2D) {
    const auto &[texels, format, channels, width, height, pitch] = given.res.pitch2D;
    resource.res.pitch2D = {texels, channelsOf(api::formatOf(format, channels)), width, height, pitch};
  } else if (given.resType == HIP_RESOURCE_TYPE_ARRAY) {
    resource.res.array.array = given.res.array.hArray;
  } else {
    resource.res.mipmap.mipmap = given.res.mipmap.hMipmappedArray;
  }
  return resource;
}

/// Copies the settings that the two APIs' descriptions of sampling name alike.
template <class To, class From> To withSameSettings(const From &from) {
  To to{};
  auto take = [](auto &field, auto value) { field = static_cast<std::decay_t<decltype(field)>>(value); };
  for (int axis = 0; axis < 3; ++axis)
    take(to.addressMode[axis], from.addressMode[axis]);
  take(to.filterMode, from.filterMode);
  take(to.mipmapFilterMode, from.mipmapFilterMode);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  std::ranges::copy(from.borderColor, to.borderColor);
  return to;
}

} // namespace

Object &createTexture(const hipResourceDesc &resource, const hipTextureDesc &sampling, const hipResourceViewDesc *view,
                      std::optional<TexelFormat> format) {
  std::vector<Image> images = imagesOf(resource);
  if (view)
    narrow(images, *view);
  if (format)
    reinterpret(images, *format);
  auto sampler = samplerOf(sampling, images[0].format, resource.resType != hipResourceTypeLinear);
  Object &object = Object::create(currentDevice(), std::move(images), sampler);
  object.description = Description{resource, sampling, view ? *view : hipResourceViewDesc{}};
  return object;
}

hipTextureDesc samplingOf(const textureReference &reference) {
  auto sampling = withSameSettings<hipTextureDesc>(reference);
  sampling.readMode = reference.readMode;
  sampling.normalizedCoords = reference.normalized;
  sampling.sRGB = reference.sRGB;
  return sampling;
}

unsigned flagsOf(const hipTextureDesc &sampling) {
  return (sampling.readMode == hipReadModeElementType ? HIP_TRSF_READ_AS_INTEGER : 0) |
         (sampling.normalizedCoords ? HIP_TRSF_NORMALIZED_COORDINATES : 0) | (sampling.sRGB ? HIP_TRSF_SRGB : 0);
}

void CreateTextureObject(hipTextureObject_t *object, const hipResourceDesc *resource, const hipTextureDesc *sampling,
                         const hipResourceViewDesc *view) {
  hipTextureObject_t &result = pointee(object);
  result = createTexture(pointee(resource), pointee(sampling), view).value();
}

void DestroyTextureObject(hipTextureObject_t object) {
  if (object)
    Object::destroy(object);
}

void GetTextureObjectResourceDesc(hipResourceDesc *resource, hipTextureObject_t object) {
  pointee(resource) = descriptionOf(object).resource;
}

void GetTextureObjectTextureDesc(hipTextureDesc *sampling, hipTextureObject_t object) {
  pointee(sampling) = descriptionOf(object).sampling;
}

void GetTextureObjectResourceViewDesc(hipResourceViewDesc *view, hipTextureObject_t object) {
  pointee(view) = descriptionOf(object).view;
}

void TexObjectCreate(hipTextureObject_t *object, const HIP_RESOURCE_DESC *resource, const HIP_TEXTURE_DESC *sampling,
                     const HIP_RESOURCE_VIEW_DESC *view) {
  hipResourceDesc texels = runtimeFormOf(pointee(resource));
  auto settings = withSameSettings<hipTextureDesc>(pointee(sampling));
  bool normalizes = !(sampling->flags & HIP_TRSF_READ_AS_INTEGER);
  // This API leaves 32-bit integers as they are, whatever the flag says.
  if (normalizes && imagesOf(texels)[0].format.channelBytes < 4)
    settings.readMode = hipReadModeNormalizedFloat;
  settings.normalizedCoords = (sampling->flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
  settings.sRGB = (sampling->flags & HIP_TRSF_SRGB) != 0;
  auto window = view ? std::bit_cast<hipResourceViewDesc>(*view) : hipResourceViewDesc{};
  CreateTextureObject(object, &texels, &settings, view ? &window : nullptr);
  if (normalizes)
    descriptionOf(*object).sampling.readMode = hipReadModeNormalizedFloat;
}

void TexObjectGetResourceDesc(HIP_RESOURCE_DESC *resource, hipTextureObject_t object) {
  const hipResourceDesc &given = descriptionOf(object).resource;
  HIP_RESOURCE_DESC &result = pointee(resource) = {static_cast<HIPresourcetype>(given.resType)};
  if (given.resType == hipResourceTypeLinear) {
    const auto &[texels, channels, bytes] = given.res.linear;
    result.res.linear = {texels, arrayFormatOf(formatOf(channels)), formatOf(channels).channels, bytes};
  } else if (given.resType == hipResourceTypePitch2D) {
    const auto &[texels, channels, width, height, pitch] = given.res.pitch2D;
    result.res.pitch2D = {texels, arrayFormatOf(formatOf(channels)), formatOf(channels).channels, width, height, pitch};
  } else if (given.resType == hipResourceTypeArray) {
    result.res.array.hArray = given.res.array.array;
  } else {
    result.res.mipmap.hMipmappedArray = given.res.mipmap.mipmap;
  }
}

void TexObjectGetTextureDesc(HIP_TEXTURE_DESC *sampling, hipTextureObject_t object) {
  pointee(sampling) = withSameSettings<HIP_TEXTURE_DESC>(descriptionOf(object).sampling);
  sampling->flags = flagsOf(descriptionOf(object).sampling);
}

void TexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC *view, hipTextureObject_t object) {
  pointee(view) = std::bit_cast<HIP_RESOURCE_VIEW_DESC>(descriptionOf(object).view);
}

void CreateSurfaceObject(hipSurfaceObject_t *object, const hipResourceDesc *resource) {
  hipSurfaceObject_t &result = pointee(object);
  require(pointee(resource).resType == hipResourceTypeArray, "a surface is made from an array");
  result = createTexture(*resource, {}, nullptr).value();
}

void DestroySurfaceObject(hipSurfaceObject_t object) { DestroyTextureObject(object); }

void SurfObjectCreate(hipSurfaceObject_t *object, const HIP_RESOURCE_DESC *resource) {
  hipResourceDesc texels = runtimeFormOf(pointee(resource));
  CreateSurfaceObject(object, &texels);
}

} // namespace chip::api
