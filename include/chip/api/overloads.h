// One dialect's C++ overloads, which take typed pointers, variables and kernels.

template <class T>
CHIP_(Error_t)
CHIP_(Malloc)(T **pointer, size_t bytes) { return CHIP_(Malloc)((void **)pointer, bytes); }

template <class T>
CHIP_(Error_t)
CHIP_(MallocPitch)(T **pointer, size_t *pitch, size_t width, size_t height) {
  return CHIP_(MallocPitch)((void **)pointer, pitch, width, height);
}

template <class T>
CHIP_(Error_t)
CHIP_(MallocManaged)(T **pointer, size_t bytes, unsigned flags = CHIP_(MemAttachGlobal)) {
  return CHIP_(MallocManaged)((void **)pointer, bytes, flags);
}

template <class T>
CHIP_(Error_t)
CHIP_(HostAlloc)(T **pointer, size_t bytes, unsigned flags = 0) {
  return CHIP_(HostAlloc)((void **)pointer, bytes, flags);
}

template <class T>
CHIP_(Error_t)
CHIP_(MallocHost)(T **pointer, size_t bytes, unsigned flags = 0) {
  return CHIP_(HostAlloc)((void **)pointer, bytes, flags);
}

template <class T>
CHIP_(Error_t)
CHIP_(HostGetDevicePointer)(T **pointer, void *hostPointer, unsigned flags) {
  return CHIP_(HostGetDevicePointer)((void **)pointer, hostPointer, flags);
}

template <class T>
CHIP_(Error_t)
CHIP_(MallocAsync)(T **pointer, size_t bytes, CHIP_(Stream_t) stream) {
  return CHIP_(MallocAsync)((void **)pointer, bytes, stream);
}

template <class T>
CHIP_(Error_t)
CHIP_(MallocFromPoolAsync)(T **pointer, size_t bytes, CHIP_(MemPool_t) pool, CHIP_(Stream_t) stream) {
  return CHIP_(MallocFromPoolAsync)((void **)pointer, bytes, pool, stream);
}

template <class T>
CHIP_(Error_t)
CHIP_(MallocAsync)(T **pointer, size_t bytes, CHIP_(MemPool_t) pool, CHIP_(Stream_t) stream) {
  return CHIP_(MallocFromPoolAsync)((void **)pointer, bytes, pool, stream);
}

inline CHIP_(Error_t) CHIP_(EventCreate)(CHIP_(Event_t) *event, unsigned flags) { return CHIP_(EventCreateWithFlags)(event, flags); }

template <class T>
CHIP_(Error_t)
CHIP_(GetSymbolAddress)(void **pointer, const T &symbol) {
  return CHIP_(GetSymbolAddress)(pointer, __chip::symbolAddress(symbol));
}

template <class T>
CHIP_(Error_t)
CHIP_(GetSymbolSize)(size_t *bytes, const T &symbol) {
  return CHIP_(GetSymbolSize)(bytes, __chip::symbolAddress(symbol));
}

template <class T>
CHIP_(Error_t)
CHIP_(MemcpyToSymbol)(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                      CHIP_(MemcpyKind) kind = CHIP_(MemcpyHostToDevice)) {
  return CHIP_(MemcpyToSymbol)(__chip::symbolAddress(symbol), from, bytes, offset, kind);
}

template <class T>
CHIP_(Error_t)
CHIP_(MemcpyToSymbolAsync)(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                           CHIP_(MemcpyKind) kind = CHIP_(MemcpyHostToDevice), CHIP_(Stream_t) stream = 0) {
  return CHIP_(MemcpyToSymbolAsync)(__chip::symbolAddress(symbol), from, bytes, offset, kind, stream);
}

template <class T>
CHIP_(Error_t)
CHIP_(MemcpyFromSymbol)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                        CHIP_(MemcpyKind) kind = CHIP_(MemcpyDeviceToHost)) {
  return CHIP_(MemcpyFromSymbol)(to, __chip::symbolAddress(symbol), bytes, offset, kind);
}

template <class T>
CHIP_(Error_t)
CHIP_(MemcpyFromSymbolAsync)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                             CHIP_(MemcpyKind) kind = CHIP_(MemcpyDeviceToHost), CHIP_(Stream_t) stream = 0) {
  return CHIP_(MemcpyFromSymbolAsync)(to, __chip::symbolAddress(symbol), bytes, offset, kind, stream);
}

template <class T>
CHIP_(Error_t)
CHIP_(LaunchKernel)(T *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes = 0,
                    CHIP_(Stream_t) stream = 0) {
  return CHIP_(LaunchKernel)((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class T>
CHIP_(Error_t)
CHIP_(LaunchCooperativeKernel)(T *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes = 0,
                               CHIP_(Stream_t) stream = 0) {
  return CHIP_(LaunchCooperativeKernel)((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class... Parameters, class... Arguments>
CHIP_(Error_t)
CHIP_(LaunchKernelEx)(const CHIP_(LaunchConfig_t) *config, void (*kernel)(Parameters...), Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *addresses[] = {(void *)__builtin_addressof(converted)..., nullptr};
    return CHIP_(LaunchKernelExC)(config, (const void *)kernel, addresses);
  }(static_cast<Arguments &&>(arguments)...);
}

template <class T>
CHIP_(Error_t)
CHIP_(FuncGetAttributes)(CHIP_(FuncAttributes) *attributes, T *kernel) {
  return CHIP_(FuncGetAttributes)(attributes, (const void *)kernel);
}

template <class T>
CHIP_(Error_t)
CHIP_(FuncSetAttribute)(T *kernel, CHIP_(FuncAttribute) attribute, int value) {
  return CHIP_(FuncSetAttribute)((const void *)kernel, attribute, value);
}

template <class T>
CHIP_(Error_t)
CHIP_(FuncSetCacheConfig)(T *kernel, CHIP_PICK(hipFuncCache_t, cudaFuncCache) config) {
  return CHIP_(FuncSetCacheConfig)((const void *)kernel, config);
}

template <class T>
CHIP_(Error_t)
CHIP_(FuncSetSharedMemConfig)(T *kernel, CHIP_(SharedMemConfig) config) {
  return CHIP_(FuncSetSharedMemConfig)((const void *)kernel, config);
}

template <class T>
CHIP_(Error_t)
CHIP_(OccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, T kernel, int blockSize, size_t sharedBytes) {
  return CHIP_(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, (const void *)kernel, blockSize, sharedBytes);
}

template <class T>
CHIP_(Error_t)
CHIP_(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(int *blocks, T kernel, int blockSize, size_t sharedBytes,
                                                           unsigned flags) {
  return CHIP_(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(blocks, (const void *)kernel, blockSize, sharedBytes,
                                                            flags);
}

template <class T>
CHIP_(Error_t)
CHIP_(OccupancyAvailableDynamicSMemPerBlock)(size_t *sharedBytes, T kernel, int blocks, int blockSize) {
  return CHIP_(OccupancyAvailableDynamicSMemPerBlock)(sharedBytes, (const void *)kernel, blocks, blockSize);
}

template <class T>
CHIP_(Error_t)
CHIP_(OccupancyMaxPotentialBlockSize)(int *gridSize, int *blockSize, T kernel, size_t sharedBytes = 0,
                                       int blockSizeLimit = 0) {
  return CHIP_(OccupancyMaxPotentialBlockSize)(gridSize, blockSize, (const void *)kernel, sharedBytes, blockSizeLimit);
}

/// The largest block that still fits once `sharedBytes(blockSize)` is counted.
template <class SharedBytes, class T>
CHIP_(Error_t)
CHIP_(OccupancyMaxPotentialBlockSizeVariableSMemWithFlags)(int *gridSize, int *blockSize, T kernel,
                                                            SharedBytes sharedBytes, int blockSizeLimit = 0,
                                                            unsigned flags = 0) {
  if (flags > CHIP_(OccupancyDisableCachingOverride))
    return CHIP_(ErrorInvalidValue);
  CHIP_(Error_t) status = CHIP_(OccupancyMaxPotentialBlockSize)(gridSize, blockSize, kernel, 0, blockSizeLimit);
  for (int size = status == CHIP_(Success) ? *blockSize : 0; size > 0; size = (size - 1) / 32 * 32) {
    status = CHIP_(OccupancyMaxPotentialBlockSize)(gridSize, blockSize, kernel, sharedBytes(size), size);
    if (status != CHIP_(Success) || *blockSize > 0)
      break;
  }
  return status;
}

template <class SharedBytes, class T>
CHIP_(Error_t)
CHIP_(OccupancyMaxPotentialBlockSizeVariableSMem)(int *gridSize, int *blockSize, T kernel, SharedBytes sharedBytes,
                                                   int blockSizeLimit = 0) {
  return CHIP_(
      OccupancyMaxPotentialBlockSizeVariableSMemWithFlags)(gridSize, blockSize, kernel, sharedBytes, blockSizeLimit);
}

template <class T>
CHIP_(Error_t)
CHIP_(OccupancyMaxPotentialBlockSizeWithFlags)(int *gridSize, int *blockSize, T kernel, size_t sharedBytes = 0,
                                                int blockSizeLimit = 0, unsigned flags = 0) {
  return CHIP_(OccupancyMaxPotentialBlockSizeVariableSMemWithFlags)(
      gridSize, blockSize, kernel, [=](int) { return sharedBytes; }, blockSizeLimit, flags);
}

template <class T>
CHIP_(ChannelFormatDesc)
CHIP_(CreateChannelDesc)() {
  using Channels = __chip::Channels<T>;
  const int bits = Channels::bits, count = Channels::count;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, (CHIP_(ChannelFormatKind))Channels::kind};
}

inline CHIP_(ChannelFormatDesc) CHIP_(CreateChannelDescHalf)() { return {16, 0, 0, 0, CHIP_(ChannelFormatKindFloat)}; }
inline CHIP_(ChannelFormatDesc) CHIP_(CreateChannelDescHalf1)() { return CHIP_(CreateChannelDescHalf)(); }
inline CHIP_(ChannelFormatDesc) CHIP_(CreateChannelDescHalf2)() { return {16, 16, 0, 0, CHIP_(ChannelFormatKindFloat)}; }
inline CHIP_(ChannelFormatDesc) CHIP_(CreateChannelDescHalf4)() { return {16, 16, 16, 16, CHIP_(ChannelFormatKindFloat)}; }
