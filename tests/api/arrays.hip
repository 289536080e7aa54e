// Arrays, and the copies that a structure describes.
// PROFILES: intel level0 limited
#include "check.h"

#include <numeric>

namespace {

using Cells = std::vector<int>;
const hipChannelFormatDesc ints = hipCreateChannelDesc(32, 0, 0, 0, hipChannelFormatKindSigned);

Cells counting(size_t count) {
  Cells cells(count);
  std::iota(cells.begin(), cells.end(), 0);
  return cells;
}

void shapes() {
  hipArray_t array;
  hipChannelFormatDesc format = hipCreateChannelDesc<ushort2>();
  hipExtent extent;
  unsigned flags = 0;
  HIP_ARRAY_DESCRIPTOR flat;
  HIP_ARRAY3D_DESCRIPTOR solid;
  CHECK_OK(hipMalloc3DArray(&array, &format, {8, 0, 3}, hipArrayLayered));
  CHECK_OK(hipArrayGetInfo(&(format = {}), &extent, &flags, array));
  CHECK(format.y == 16 && !format.z && extent.width == 8 && !extent.height && extent.depth == 3 &&
        flags == hipArrayLayered);
  CHECK(!hipArrayGetDescriptor(&flat, array) && flat.Format == HIP_AD_FORMAT_UNSIGNED_INT16 && flat.NumChannels == 2);
  CHECK_OK(hipFreeArray(array));
  CHECK_OK(hipArrayCreate(&array, &(flat = {5, 7, HIP_AD_FORMAT_HALF, 4})));
  CHECK(!hipGetChannelDesc(&format, array) && format.w == 16 && format.f == hipChannelFormatKindFloat);
  CHECK(!hipArray3DGetDescriptor(&solid, array) && solid.Height == 7 && !solid.Depth);
  CHECK_OK(hipArrayDestroy(array));
  CHECK_CODE(hipArrayDestroy(array), hipErrorContextIsDestroyed);

  CHECK_CODE(hipMalloc3DArray(&array, &ints, {4, 5, 6}, hipArrayCubemap), hipErrorInvalidValue);
  CHECK_CODE(hipMallocArray(&array, &ints, 0), hipErrorInvalidValue);
  CHECK_CODE(hipMallocArray(&array, &(format = hipCreateChannelDesc<float3>()), 4), hipErrorInvalidValue);

  hipMipmappedArray_t mipmap;
  CHECK_OK(hipMallocMipmappedArray(&mipmap, &ints, {16, 2, 0}, 99));
  CHECK_OK(hipGetMipmappedArrayLevel(&array, mipmap, 2));
  CHECK(!hipArrayGetInfo(nullptr, &extent, nullptr, array) && extent.width == 4 && extent.height == 1);
  CHECK_CODE(hipGetMipmappedArrayLevel(&array, mipmap, 5), hipErrorInvalidValue);
  CHECK_OK(hipFreeMipmappedArray(mipmap));
  CHECK_OK(hipMipmappedArrayCreate(&mipmap, &solid, 2));
  CHECK_OK(hipMipmappedArrayGetLevel(&array, mipmap, 1));
  CHECK(!hipArrayGetDescriptor(&flat, array) && flat.Width == 2 && flat.Height == 3);
  CHECK_OK(hipMipmappedArrayDestroy(mipmap));
}

void flatCopies() {
  (void)hipGetLastError();
  hipArray_t array, other;
  CHECK_OK(hipMallocArray(&array, &ints, 4, 3));
  CHECK_OK(hipMallocArray(&other, &ints, 2, 2));
  Cells all = counting(12), four(4), two(2);
  CHECK_OK(hipMemcpyToArray(array, 0, 0, all.data(), 48, hipMemcpyHostToDevice));
  CHECK_OK(hipMemcpy2DFromArray(four.data(), 8, array, 4, 1, 8, 2, hipMemcpyDeviceToHost));
  CHECK(four == Cells{5, 6, 9, 10});
  CHECK_OK(hipMemcpy2DToArray(array, 8, 0, four.data(), 8, 4, 2, hipMemcpyHostToDevice));
  CHECK_OK(hipMemcpy2DArrayToArray(other, 0, 0, array, 8, 0, 8, 2));
  CHECK_OK(hipMemcpyFromArray(four.data(), other, 0, 0, 16, hipMemcpyDeviceToHost));
  CHECK(four == Cells{5, 3, 9, 7});
  CHECK_OK(hipMemcpyHtoA(array, 4, four.data(), 4));
  CHECK_OK(hipMemcpyAtoH(two.data(), array, 0, 8));
  CHECK(two == Cells{0, 5});

  DeviceArray<int> onDevice(Cells{20, 21, 22, 23});
  CHECK_OK(hipMemcpy2DToArrayAsync(array, 0, 1, onDevice, 8, 8, 2, hipMemcpyDeviceToDevice, nullptr));
  CHECK_OK(hipMemcpy2DFromArrayAsync(onDevice, 16, array, 0, 2, 16, 1, hipMemcpyDeviceToDevice, nullptr));
  CHECK(onDevice.read() == Cells{22, 23, 10, 11});

  hip_Memcpy2D copy{};
  copy.srcMemoryType = hipMemoryTypeArray, copy.srcArray = array, copy.srcXInBytes = 12, copy.srcY = 1;
  copy.dstMemoryType = hipMemoryTypeHost, copy.dstHost = two.data(), copy.dstPitch = 4;
  copy.WidthInBytes = 4, copy.Height = 2;
  CHECK(!hipMemcpyParam2D(&copy) && two == Cells{7, 11});
  copy.srcY = 0;
  CHECK(!hipDrvMemcpy2DUnaligned(&copy) && two == Cells{3, 7});
  copy.dstMemoryType = hipMemoryTypeDevice, copy.dstDevice = onDevice, copy.dstPitch = 8;
  CHECK(!hipMemcpyParam2DAsync(&copy) && onDevice.read() == Cells{3, 23, 7, 11});

  CHECK_OK(hipMemcpy2DToArray(array, 0, 0, all.data(), 0, 16, 1, hipMemcpyHostToDevice));
  CHECK_CODE(hipMemcpy2DToArray(array, 4, 0, all.data(), 16, 16, 1, hipMemcpyHostToDevice), hipErrorInvalidValue);
  CHECK_CODE(hipMemcpy2DToArray(array, 0, 0, all.data(), 8, 16, 2, hipMemcpyHostToDevice), hipErrorInvalidPitchValue);
  CHECK_CODE(hipMemcpyToArray(array, 4, 2, all.data(), 16, hipMemcpyHostToDevice), hipErrorInvalidValue);
}

void solidCopies() {
  (void)hipGetLastError();
  hipArray_t array;
  HIP_ARRAY3D_DESCRIPTOR shape{3, 3, 3, HIP_AD_FORMAT_SIGNED_INT32, 1, 0};
  CHECK_OK(hipArray3DCreate(&array, &shape));
  Cells all = counting(27), corner{13, 14, 16, 17, 22, 23, 25, 26}, two(2);
  DeviceArray<int> block(8), twin(8);
  hipMemcpy3DParms in{}, out{};
  in.srcPtr = {all.data(), 12, 3, 3}, in.dstArray = array, in.extent = {3, 3, 3}, in.kind = hipMemcpyHostToDevice;
  out.srcArray = array, out.srcPos = {1, 1, 1}, out.dstPtr = {block, 8, 2, 2}, out.extent = {2, 2, 2};
  out.kind = hipMemcpyDeviceToDevice;
  CHECK_OK(hipMemcpy3D(&in));
  CHECK(!hipMemcpy3DAsync(&out) && block.read() == corner);

  hipMemcpy3DPeerParms across{};
  across.srcPtr = out.dstPtr, across.dstPtr = {twin, 8, 2, 2}, across.extent = {8, 2, 2};
  CHECK(!hipMemcpy3DPeer(&across) && twin.read() == corner);
  across.srcPos = {4, 0, 0}, across.extent.width = 4;
  CHECK(!hipMemcpy3DPeerAsync(&across) && twin.read() == Cells{14, 14, 17, 17, 23, 23, 26, 26});

  HIP_MEMCPY3D column{}, read;
  column.srcMemoryType = hipMemoryTypeDevice, column.srcDevice = block, column.srcPitch = 8, column.srcHeight = 2;
  column.dstMemoryType = hipMemoryTypeHost, column.dstHost = two.data(), column.dstPitch = 4, column.dstHeight = 1;
  column.WidthInBytes = 4, column.Height = 1, column.Depth = 2;
  CHECK(!hipDrvMemcpy3D(&column) && two == Cells{13, 22});
  column.srcY = 1;
  CHECK(!hipDrvMemcpy3DAsync(&column, nullptr) && !hipDeviceSynchronize() && two == Cells{16, 25});

  // The same descriptions in a graph, through the calls that only HIP has.
  hipGraph_t graph;
  hipGraphExec_t exec;
  hipGraphNode_t fill, copy, culprit;
  hipGraphExecUpdateResult result;
  HIP_MEMSET_NODE_PARAMS pattern{block, 8, 99, 4, 1, 2};
  auto launched = [&] { return !hipGraphLaunch(exec, nullptr) && !hipDeviceSynchronize() ? two : Cells(); };
  CHECK_OK(hipGraphCreate(&graph, 0));
  CHECK_OK(hipDrvGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern, nullptr));
  CHECK_OK(hipDrvGraphAddMemcpyNode(&copy, graph, &fill, 1, &column, nullptr));
  CHECK_OK(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  CHECK(launched() == Cells{99, 25});
  CHECK(!hipDrvGraphMemcpyNodeGetParams(copy, &read) && read.srcY == 1 && read.dstHost == two.data());
  read.srcY = 0, pattern.value = 98;
  CHECK_OK(hipDrvGraphExecMemcpyNodeSetParams(exec, copy, &read, nullptr));
  CHECK_OK(hipDrvGraphExecMemsetNodeSetParams(exec, fill, &pattern, nullptr));
  CHECK(launched() == Cells{98, 22});
  read.srcXInBytes = 4;
  CHECK_OK(hipDrvGraphMemcpyNodeSetParams(copy, &read));
  CHECK(!hipGraphExecUpdate(exec, graph, &culprit, &result) && launched() == Cells{14, 23});
  // As on ROCm, the addresses decide where a copy goes, whatever its kind says.
  CHECK_OK(hipGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, twin, block, 4, hipMemcpyHostToDevice));
  CHECK_CODE(hipDrvGraphAddMemFreeNode(&culprit, graph, nullptr, 0, block), hipErrorInvalidValue);

  out.srcPos.z = 2;
  CHECK_CODE(hipMemcpy3D(&out), hipErrorInvalidValue);
  in.dstPtr = out.dstPtr;
  CHECK_CODE(hipMemcpy3D(&in), hipErrorInvalidValue);
}

} // namespace

int main() {
  shapes();
  flatCopies();
  solidCopies();
}
