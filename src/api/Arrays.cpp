#include "api/Arrays.h"

#include "core/Runtime.h"
#include "core/graph/CaptureMode.h"

#include <algorithm>

namespace chip::api {

using texture::Array;
using texture::ArrayShape;
using texture::MipmappedArray;
using texture::TexelFormat;

namespace {

struct NamedFormat {
  hipArray_Format name;
  TexelFormat::Kind kind;
  uint32_t channelBytes;
};

constexpr NamedFormat namedFormats[] = {
    {HIP_AD_FORMAT_UNSIGNED_INT8, TexelFormat::Unsigned, 1},
    {HIP_AD_FORMAT_UNSIGNED_INT16, TexelFormat::Unsigned, 2},
    {HIP_AD_FORMAT_UNSIGNED_INT32, TexelFormat::Unsigned, 4},
    {HIP_AD_FORMAT_SIGNED_INT8, TexelFormat::Signed, 1},
    {HIP_AD_FORMAT_SIGNED_INT16, TexelFormat::Signed, 2},
    {HIP_AD_FORMAT_SIGNED_INT32, TexelFormat::Signed, 4},
    {HIP_AD_FORMAT_HALF, TexelFormat::Float, 2},
    {HIP_AD_FORMAT_FLOAT, TexelFormat::Float, 4},
};

bool isChannelCount(unsigned count) { return count == 1 || count == 2 || count == 4; }

ArrayShape shapeOf(hipExtent extent, unsigned flags) { return {extent.width, extent.height, extent.depth, flags}; }
ArrayShape shapeOf(const HIP_ARRAY3D_DESCRIPTOR &given) {
  return {given.Width, given.Height, given.Depth, given.Flags};
}

template <class Kind, class Handle, class... Arguments> void create(Handle *result, Arguments... arguments) {
  Handle &handle = pointee(result);
  graph::refuseUnsafeCall();
  handle = Handles<Kind>::template add<Handle>(std::make_shared<Kind>(currentDevice(), arguments...));
}

} // namespace

TexelFormat formatOf(const hipChannelFormatDesc &channels) {
  const int bits[] = {channels.x, channels.y, channels.z, channels.w};
  unsigned count = std::ranges::find(bits, 0) - bits;
  bool alike = std::ranges::count(bits, bits[0]) == count && std::ranges::count(bits, 0) == 4 - count;
  for (const NamedFormat &named : namedFormats)
    if (alike && isChannelCount(count) && int{named.kind} == channels.f && int64_t{named.channelBytes} * 8 == bits[0])
      return {named.kind, count, named.channelBytes};
  fail(Status::InvalidChannelDescriptor, "a texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits");
}

TexelFormat formatOf(hipArray_Format format, unsigned channels) {
  const auto *named = std::ranges::find(namedFormats, format, &NamedFormat::name);
  require(named != std::end(namedFormats) && isChannelCount(channels), "there is no such texel format");
  return {named->kind, channels, named->channelBytes};
}

hipChannelFormatDesc channelsOf(TexelFormat format) {
  auto bits = [&](unsigned channel) {
    return channel < format.channels ? static_cast<int>(format.channelBytes) * 8 : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3), static_cast<hipChannelFormatKind>(format.kind)};
}

hipArray_Format arrayFormatOf(TexelFormat format) {
  return std::ranges::find_if(namedFormats,
                              [&](const NamedFormat &named) {
                                return named.kind == format.kind && named.channelBytes == format.channelBytes;
                              })
      ->name;
}

hipChannelFormatDesc CreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

void MallocArray(hipArray_t *array, const hipChannelFormatDesc *format, size_t width, size_t height, unsigned flags) {
  Malloc3DArray(array, format, {width, height, 0}, flags);
}

void Malloc3DArray(hipArray_t *array, const hipChannelFormatDesc *format, hipExtent extent, unsigned flags) {
  create<Array>(array, formatOf(pointee(format)), shapeOf(extent, flags));
}

void ArrayCreate(hipArray_t *array, const HIP_ARRAY_DESCRIPTOR *descriptor) {
  const auto &[width, height, format, channels] = pointee(descriptor);
  create<Array>(array, formatOf(format, channels), ArrayShape{width, height});
}

void Array3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *descriptor) {
  const auto &given = pointee(descriptor);
  create<Array>(array, formatOf(given.Format, given.NumChannels), shapeOf(given));
}

void FreeArray(hipArray_t array) {
  if (array)
    ArrayDestroy(array);
}

void ArrayDestroy(hipArray_t array) {
  const Array &doomed = Handles<Array>::get(array, array ? Status::Destroyed : Status::InvalidValue);
  require(!doomed.isLevel, "a level is freed with its mipmapped array");
  graph::refuseUnsafeCall();
  doomed.device().drain();
  Handles<Array>::remove(array);
}

void ArrayGetInfo(hipChannelFormatDesc *format, hipExtent *extent, unsigned *flags, hipArray_t array) {
  const ArrayShape &shape = arrayOf(array).shape();
  storeIfWanted(format, channelsOf(arrayOf(array).format()));
  storeIfWanted(extent, hipExtent{shape.width, shape.height, shape.depth});
  storeIfWanted(flags, shape.flags);
}

void GetChannelDesc(hipChannelFormatDesc *format, hipArray_const_t array) {
  hipChannelFormatDesc &result = pointee(format);
  result = channelsOf(arrayOf(array).format());
}

void ArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR *descriptor, hipArray_t array) {
  HIP_ARRAY3D_DESCRIPTOR full;
  Array3DGetDescriptor(&full, array);
  pointee(descriptor) = {full.Width, full.Height, full.Format, full.NumChannels};
}

void Array3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR *descriptor, hipArray_t array) {
  const auto &[width, height, depth, flags] = arrayOf(array).shape();
  TexelFormat format = arrayOf(array).format();
  pointee(descriptor) = {width, height, depth, arrayFormatOf(format), format.channels, flags};
}

void MallocMipmappedArray(hipMipmappedArray_t *mipmap, const hipChannelFormatDesc *format, hipExtent extent,
                          unsigned levels, unsigned flags) {
  create<MipmappedArray>(mipmap, formatOf(pointee(format)), shapeOf(extent, flags), levels);
}

void MipmappedArrayCreate(hipMipmappedArray_t *mipmap, const HIP_ARRAY3D_DESCRIPTOR *descriptor, unsigned levels) {
  const auto &given = pointee(descriptor);
  create<MipmappedArray>(mipmap, formatOf(given.Format, given.NumChannels), shapeOf(given), levels);
}

void FreeMipmappedArray(hipMipmappedArray_t mipmap) {
  if (!mipmap)
    return;
  graph::refuseUnsafeCall();
  Handles<MipmappedArray>::remove(mipmap)->levels()[0]->device().drain();
}

void GetMipmappedArrayLevel(hipArray_t *array, hipMipmappedArray_const_t mipmap, unsigned level) {
  pointee(array) = static_cast<hipArray_t>(Handles<MipmappedArray>::get(mipmap).levelHandle(level));
}

} // namespace chip::api
