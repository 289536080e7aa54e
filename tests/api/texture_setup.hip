// How textures, surfaces and texture references are made and described. The kernel tests cover their sampling.
// PROFILES: intel level0 limited
#include "check.h"

texture<float, hipTextureType1D> line;
texture<float, hipTextureType2D> plane;

enum Source { Object, Layer, Line, Plane };

__global__ void sample(float *result, Source source, hipTextureObject_t object, float x, float y) {
  switch (source) {
  case Object: *result = tex2D<float>(object, x, y); break;
  case Layer: *result = tex1DLayered<float>(object, x, int(y)); break;
  case Line: *result = tex1Dfetch(line, int(x)); break;
  case Plane: *result = tex2D(plane, x, y); break;
  }
}

namespace {

const hipChannelFormatDesc floats = hipCreateChannelDesc<float>();
const std::vector<float> texels{1, 2, 3, 4, 5, 6, 7, 8};

float read(Source source, float x, float y = 0, hipTextureObject_t object = 0) {
  (void)hipGetLastError();
  DeviceArray<float> result(1);
  sample<<<1, 1>>>(result, source, object, x, y);
  return result.read()[0];
}

hipArray_t filled(hipArray_t array, size_t width, size_t height, size_t depth = 1) {
  hipMemcpy3DParms copy{};
  copy.srcPtr = {const_cast<float *>(texels.data()), width * 4, width, height};
  copy.dstArray = array, copy.extent = {width, height, depth}, copy.kind = hipMemcpyHostToDevice;
  CHECK_OK(hipMemcpy3D(&copy));
  return array;
}

hipArray_t newArray(hipExtent extent, unsigned flags = 0) {
  hipArray_t array;
  CHECK_OK(hipMalloc3DArray(&array, &floats, extent, flags));
  return array;
}

void objects() {
  hipResourceDesc resource{}, sameResource;
  hipTextureDesc sampling{}, sameSampling;
  hipResourceViewDesc view{}, sameView;
  hipTextureObject_t object;
  resource.res.array.array = filled(newArray({2, 0, 4}, hipArrayLayered), 2, 1, 4);
  sampling.addressMode[0] = hipAddressModeBorder, sampling.borderColor[0] = -1;
  view.width = 2, view.depth = 4, view.firstLayer = 2, view.lastLayer = 3;
  CHECK_OK(hipCreateTextureObject(&object, &resource, &sampling, &view));
  CHECK(read(Layer, 1, 0, object) == 6 && read(Layer, 2, 1, object) == -1);
  CHECK(!hipGetTextureObjectResourceDesc(&sameResource, object) &&
        sameResource.res.array.array == resource.res.array.array);
  CHECK(!hipGetTextureObjectTextureDesc(&sameSampling, object) && sameSampling.borderColor[0] == -1);
  CHECK(!hipGetTextureObjectResourceViewDesc(&sameView, object) && sameView.firstLayer == 2);
  CHECK_OK(hipDestroyTextureObject(object));
  CHECK_CODE(hipDestroyTextureObject(object), hipErrorInvalidValue);

  view.format = hipResViewFormatSignedInt1, sampling.filterMode = hipFilterModeLinear;
  CHECK_CODE(hipCreateTextureObject(&object, &resource, &sampling, &view), hipErrorInvalidFilterSetting);
  sampling.readMode = hipReadModeNormalizedFloat;
  CHECK_CODE(hipCreateTextureObject(&object, &resource, &sampling, &view), hipErrorInvalidNormSetting);

  hipSurfaceObject_t surface;
  CHECK_OK(hipCreateSurfaceObject(&surface, &resource));
  CHECK_OK(hipDestroySurfaceObject(surface));
  resource.resType = hipResourceTypeLinear;
  CHECK_CODE(hipCreateSurfaceObject(&surface, &resource), hipErrorInvalidValue);
}

void driverObjects() {
  DeviceArray<float> memory(texels);
  HIP_RESOURCE_DESC resource{};
  HIP_TEXTURE_DESC sampling{};
  HIP_RESOURCE_VIEW_DESC view;
  hipTextureObject_t object;
  resource.resType = HIP_RESOURCE_TYPE_PITCH2D;
  resource.res.pitch2D = {memory, HIP_AD_FORMAT_FLOAT, 1, 2, 2, 16};
  sampling.filterMode = HIP_TR_FILTER_MODE_LINEAR, sampling.flags = HIP_TRSF_NORMALIZED_COORDINATES;
  CHECK_OK(hipTexObjectCreate(&object, &resource, &sampling, nullptr));
  CHECK(read(Object, .5f, .5f, object) == 3.5f);
  CHECK(!hipTexObjectGetResourceDesc(&(resource = {}), object) && resource.res.pitch2D.pitchInBytes == 16);
  CHECK(!hipTexObjectGetTextureDesc(&(sampling = {}), object) && (sampling.flags & HIP_TRSF_NORMALIZED_COORDINATES));
  CHECK(!hipTexObjectGetResourceViewDesc(&view, object) && view.format == HIP_RES_VIEW_FORMAT_NONE);
  CHECK_OK(hipTexObjectDestroy(object));
  resource.res.pitch2D.height = 3;
  CHECK_CODE(hipTexObjectCreate(&object, &resource, &sampling, nullptr), hipErrorInvalidValue);
}

void references() {
  DeviceArray<float> memory(texels), results(2);
  size_t offset = 1;
  const textureReference *found;
  CHECK(!hipGetTextureReference(&found, &line) && found == &line);
  CHECK(!hipBindTexture(&offset, line, memory) && !offset && read(Line, 7) == 8);
  CHECK(!hipGetTextureAlignmentOffset(&(offset = 1), line) && !offset);

  // A kernel keeps the binding that it was launched with.
  sample<<<1, 1>>>(results, Line, 0, 0, 0);
  CHECK_OK(hipBindTexture(nullptr, line, memory + 4, 16));
  sample<<<1, 1>>>(results + 1, Line, 0, 0, 0);
  CHECK(results.read() == std::vector<float>{1, 5});
  CHECK_OK(hipUnbindTexture(line));
  CHECK_CODE(hipGetTextureAlignmentOffset(&offset, line), hipErrorInvalidTextureBinding);

  CHECK(!hipBindTexture2D(nullptr, plane, memory, 2, 2, 16) && read(Plane, 1, 1) == 6);
  CHECK(!hipBindTextureToArray(plane, filled(newArray({2, 4, 0}), 2, 4)) && read(Plane, 1, 1) == 4);
  plane.filterMode = hipFilterModeLinear; // The next launch sees it.
  CHECK(read(Plane, 1, 1) == 2.5f);

  hipArray_t freed = newArray({2, 0, 0});
  CHECK(!hipBindTextureToArray(line, freed) && !hipFreeArray(freed));
  line.addressMode[0] = hipAddressModeBorder;
  CHECK(read(Plane, 1, 1) == 2.5f);

  textureReference stranger = plane;
  CHECK_CODE(hipBindTexture(nullptr, stranger, memory), hipErrorInvalidTexture);
}

void driverReferences() {
  DeviceArray<float> memory(texels);
  hipDeviceptr_t address;
  CHECK(!hipTexRefSetFormat(&line, HIP_AD_FORMAT_FLOAT, 1) && !hipTexRefSetAddress(nullptr, &line, memory + 2, 8));
  CHECK(read(Line, 1) == 4 && !hipTexRefGetAddress(&address, &line) && address == memory + 2);

  HIP_ARRAY_DESCRIPTOR shape{4, 2, HIP_AD_FORMAT_FLOAT, 1};
  float color[4] = {9}, sameColor[4];
  CHECK_OK(hipTexRefSetAddress2D(&plane, &shape, memory, 16));
  CHECK_OK(hipTexRefSetFilterMode(&plane, hipFilterModePoint));
  CHECK_OK(hipTexRefSetFlags(&plane, HIP_TRSF_NORMALIZED_COORDINATES));
  CHECK_OK(hipTexRefSetAddressMode(&plane, 1, hipAddressModeBorder));
  CHECK_OK(hipTexRefSetBorderColor(&plane, color));
  CHECK(read(Plane, .6f, .6f) == 7 && read(Plane, 0, 2) == 9);

  hipArray_t array = filled(newArray({2, 4, 0}), 2, 4), sameArray;
  CHECK(!hipTexRefSetArray(&plane, array, HIP_TRSA_OVERRIDE_FORMAT) && read(Plane, .6f, .6f) == 6);
  CHECK(!hipTexRefGetArray(&sameArray, &plane) && sameArray == array);

  hipMipmappedArray_t mipmap, sameMipmap = nullptr;
  CHECK_OK(hipMallocMipmappedArray(&mipmap, &floats, {2, 2, 0}, 1));
  CHECK_OK(hipGetMipmappedArrayLevel(&array, mipmap, 0));
  filled(array, 2, 2);
  CHECK(!hipBindTextureToMipmappedArray(plane, mipmap) && read(Plane, .6f, .6f) == 4);
  CHECK(!hipTexRefSetMipmappedArray(&plane, mipmap, 0) && !hipTexRefGetMipMappedArray(&sameMipmap, &plane));
  CHECK(sameMipmap == mipmap);

  hipTextureAddressMode mode;
  hipTextureFilterMode filter;
  hipArray_Format format;
  unsigned flags;
  int number;
  float low, high;
  CHECK(!hipTexRefGetAddressMode(&mode, &plane, 1) && mode == hipAddressModeBorder);
  CHECK(!hipTexRefGetFilterMode(&filter, &plane) && filter == hipFilterModePoint);
  CHECK(!hipTexRefGetFlags(&flags, &plane) && flags == HIP_TRSF_NORMALIZED_COORDINATES);
  CHECK(!hipTexRefGetFormat(&format, &number, &plane) && format == HIP_AD_FORMAT_FLOAT && number == 1);
  CHECK(!hipTexRefGetBorderColor(sameColor, &plane) && sameColor[0] == 9);
  CHECK(!hipTexRefSetMaxAnisotropy(&plane, 4) && !hipTexRefGetMaxAnisotropy(&number, &plane) && number == 4);
  CHECK_OK(hipTexRefSetMipmapFilterMode(&plane, hipFilterModeLinear));
  CHECK(!hipTexRefGetMipmapFilterMode(&filter, &plane) && filter == hipFilterModeLinear);
  CHECK(!hipTexRefSetMipmapLevelBias(&plane, 2) && !hipTexRefGetMipmapLevelBias(&low, &plane) && low == 2);
  CHECK(!hipTexRefSetMipmapLevelClamp(&plane, 1, 3) && !hipTexRefGetMipmapLevelClamp(&low, &high, &plane));
  CHECK(low == 1 && high == 3);
  CHECK_CODE(hipTexRefSetAddressMode(&plane, 3, hipAddressModeWrap), hipErrorInvalidValue);
}

} // namespace

int main() {
  objects();
  driverObjects();
  references();
  driverReferences();
}
