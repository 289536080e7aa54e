// The calls that bind texture references, and that set and read their fields.
#include "api/Arrays.h"
#include "api/TextureReferences.h"
#include "api/Textures.h"

#include <algorithm>

namespace chip::api {

namespace {

hipResourceDesc boundResource(const textureReference *reference, std::initializer_list<hipResourceType> types) {
  auto resource = resourceOf(reference);
  require(resource && std::ranges::count(types, resource->resType), "the texture is not bound to such a resource");
  return *resource;
}

template <class Mode> Mode checked(Mode mode, Mode highest) {
  require(static_cast<unsigned>(mode) <= static_cast<unsigned>(highest), "there is no such mode");
  return mode;
}

int checkedAxis(int axis) { return checked(axis, 2); }

} // namespace

void BindTexture(size_t *offset, const textureReference *reference, const void *pointer,
                 const hipChannelFormatDesc *format, size_t bytes) {
  storeIfWanted(offset, 0);
  // The default size means the rest of the allocation, and programs overstate it too.
  if (auto allocation = findAllocation(pointer))
    bytes =
        std::min({bytes, allocation->bytesFrom(pointer), texture::maxLinearTexels * formatOf(pointee(format)).bytes()});
  bind(reference, {hipResourceTypeLinear, {.linear = {const_cast<void *>(pointer), pointee(format), bytes}}});
}

void BindTexture2D(size_t *offset, const textureReference *reference, const void *pointer,
                   const hipChannelFormatDesc *format, size_t width, size_t height, size_t pitch) {
  storeIfWanted(offset, 0);
  bind(reference,
       {hipResourceTypePitch2D, {.pitch2D = {const_cast<void *>(pointer), pointee(format), width, height, pitch}}});
}

void BindTextureToArray(const textureReference *reference, hipArray_const_t array, const hipChannelFormatDesc *format) {
  bind(reference, {hipResourceTypeArray, {.array = {const_cast<hipArray_t>(array)}}}, formatOf(pointee(format)));
}

void BindTextureToMipmappedArray(const textureReference *reference, hipMipmappedArray_const_t mipmap,
                                 const hipChannelFormatDesc *format) {
  bind(reference, {hipResourceTypeMipmappedArray, {.mipmap = {const_cast<hipMipmappedArray_t>(mipmap)}}},
       formatOf(pointee(format)));
}

void UnbindTexture(const textureReference *reference) { unbind(reference); }

/// Sampling in software needs no alignment beyond a texel's.
void GetTextureAlignmentOffset(size_t *offset, const textureReference *reference) {
  require(resourceOf(reference).has_value(), "the texture is not bound", Status::InvalidTextureBinding);
  pointee(offset) = 0;
}

void GetTextureReference(const textureReference **reference, const void *symbol) {
  checkReference(static_cast<const textureReference *>(symbol));
  pointee(reference) = static_cast<const textureReference *>(symbol);
}

void TexRefSetAddress(size_t *offset, textureReference *reference, hipDeviceptr_t pointer, size_t bytes) {
  BindTexture(offset, reference, pointer, &pointee(reference).channelDesc, bytes);
}

void TexRefSetAddress2D(textureReference *reference, const HIP_ARRAY_DESCRIPTOR *descriptor, hipDeviceptr_t pointer,
                        size_t pitch) {
  TexRefSetFormat(reference, pointee(descriptor).Format, descriptor->NumChannels);
  BindTexture2D(nullptr, reference, pointer, &reference->channelDesc, descriptor->Width, descriptor->Height, pitch);
}

void TexRefSetArray(textureReference *reference, hipArray_const_t array, unsigned) {
  GetChannelDesc(&pointee(reference).channelDesc, array);
  BindTextureToArray(reference, array, &reference->channelDesc);
}

void TexRefSetMipmappedArray(textureReference *reference, hipMipmappedArray_t mipmap, unsigned) {
  pointee(reference).channelDesc =
      channelsOf(formatOf(hipResourceDesc{hipResourceTypeMipmappedArray, {.mipmap = {mipmap}}}));
  BindTextureToMipmappedArray(reference, mipmap, &reference->channelDesc);
}

void TexRefSetFormat(textureReference *reference, hipArray_Format format, int channels) {
  pointee(reference).channelDesc = channelsOf(formatOf(format, channels));
  if (auto resource = resourceOf(reference); resource && resource->resType == hipResourceTypeLinear)
    TexRefSetAddress(nullptr, reference, resource->res.linear.devPtr, resource->res.linear.sizeInBytes);
}

void TexRefSetFlags(textureReference *reference, unsigned flags) {
  pointee(reference).readMode = flags & HIP_TRSF_READ_AS_INTEGER ? hipReadModeElementType : hipReadModeNormalizedFloat;
  reference->normalized = (flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
  reference->sRGB = (flags & HIP_TRSF_SRGB) != 0;
}

void TexRefSetAddressMode(textureReference *reference, int axis, hipTextureAddressMode mode) {
  pointee(reference).addressMode[checkedAxis(axis)] = checked(mode, hipAddressModeBorder);
}

void TexRefSetFilterMode(textureReference *reference, hipTextureFilterMode mode) {
  pointee(reference).filterMode = checked(mode, hipFilterModeLinear);
}

void TexRefSetMipmapFilterMode(textureReference *reference, hipTextureFilterMode mode) {
  pointee(reference).mipmapFilterMode = checked(mode, hipFilterModeLinear);
}

void TexRefSetBorderColor(textureReference *reference, float *color) {
  std::copy_n(&pointee(color), 4, pointee(reference).borderColor);
}

void TexRefSetMaxAnisotropy(textureReference *reference, unsigned anisotropy) {
  pointee(reference).maxAnisotropy = anisotropy;
}

void TexRefSetMipmapLevelBias(textureReference *reference, float bias) { pointee(reference).mipmapLevelBias = bias; }

void TexRefSetMipmapLevelClamp(textureReference *reference, float lowest, float highest) {
  pointee(reference).minMipmapLevelClamp = lowest;
  reference->maxMipmapLevelClamp = highest;
}

void TexRefGetAddress(hipDeviceptr_t *pointer, const textureReference *reference) {
  hipResourceDesc resource = boundResource(reference, {hipResourceTypeLinear, hipResourceTypePitch2D});
  pointee(pointer) =
      resource.resType == hipResourceTypeLinear ? resource.res.linear.devPtr : resource.res.pitch2D.devPtr;
}

void TexRefGetArray(hipArray_t *array, const textureReference *reference) {
  pointee(array) = boundResource(reference, {hipResourceTypeArray}).res.array.array;
}

void TexRefGetMipMappedArray(hipMipmappedArray_t *mipmap, const textureReference *reference) {
  pointee(mipmap) = boundResource(reference, {hipResourceTypeMipmappedArray}).res.mipmap.mipmap;
}

void TexRefGetAddressMode(hipTextureAddressMode *mode, const textureReference *reference, int axis) {
  pointee(mode) = pointee(reference).addressMode[checkedAxis(axis)];
}

void TexRefGetFilterMode(hipTextureFilterMode *mode, const textureReference *reference) {
  pointee(mode) = pointee(reference).filterMode;
}

void TexRefGetFlags(unsigned *flags, const textureReference *reference) {
  pointee(flags) = flagsOf(samplingOf(pointee(reference)));
}

void TexRefGetFormat(hipArray_Format *format, int *channels, const textureReference *reference) {
  texture::TexelFormat texel = formatOf(pointee(reference).channelDesc);
  storeIfWanted(format, arrayFormatOf(texel));
  storeIfWanted(channels, texel.channels);
}

void TexRefGetBorderColor(float *color, const textureReference *reference) {
  std::ranges::copy(pointee(reference).borderColor, &pointee(color));
}

void TexRefGetMaxAnisotropy(int *anisotropy, const textureReference *reference) {
  pointee(anisotropy) = pointee(reference).maxAnisotropy;
}

void TexRefGetMipmapFilterMode(hipTextureFilterMode *mode, const textureReference *reference) {
  pointee(mode) = pointee(reference).mipmapFilterMode;
}

void TexRefGetMipmapLevelBias(float *bias, const textureReference *reference) {
  pointee(bias) = pointee(reference).mipmapLevelBias;
}

void TexRefGetMipmapLevelClamp(float *lowest, float *highest, const textureReference *reference) {
  pointee(lowest) = pointee(reference).minMipmapLevelClamp;
  pointee(highest) = reference->maxMipmapLevelClamp;
}

} // namespace chip::api
