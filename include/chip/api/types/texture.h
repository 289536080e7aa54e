// Arrays, textures and surfaces.

CHIP_CONSTANT(CHIP_(ArrayDefault), 0);
CHIP_CONSTANT(CHIP_(ArrayLayered), 1);
CHIP_CONSTANT(CHIP_(ArraySurfaceLoadStore), 2);
CHIP_CONSTANT(CHIP_(ArrayCubemap), 4);
CHIP_CONSTANT(CHIP_(ArrayTextureGather), 8);
CHIP_CONSTANT(CHIP_(TextureType1D), 1);
CHIP_CONSTANT(CHIP_(TextureType2D), 2);
CHIP_CONSTANT(CHIP_(TextureType3D), 3);
CHIP_CONSTANT(CHIP_(TextureTypeCubemap), 0x0c);
CHIP_CONSTANT(CHIP_(TextureType1DLayered), 0xf1);
CHIP_CONSTANT(CHIP_(TextureType2DLayered), 0xf2);
CHIP_CONSTANT(CHIP_(TextureTypeCubemapLayered), 0xfc);

typedef unsigned long long CHIP_(TextureObject_t), CHIP_(SurfaceObject_t);

typedef enum CHIP_(ChannelFormatKind) {
  CHIP_(ChannelFormatKindSigned),
  CHIP_(ChannelFormatKindUnsigned),
  CHIP_(ChannelFormatKindFloat),
  CHIP_(ChannelFormatKindNone)
} CHIP_(ChannelFormatKind);

typedef struct CHIP_(ChannelFormatDesc) {
  int x, y, z, w;
  CHIP_(ChannelFormatKind) f;
} CHIP_(ChannelFormatDesc);

typedef enum CHIP_(TextureAddressMode) {
  CHIP_(AddressModeWrap),
  CHIP_(AddressModeClamp),
  CHIP_(AddressModeMirror),
  CHIP_(AddressModeBorder)
} CHIP_(TextureAddressMode);

typedef enum CHIP_(TextureFilterMode) { CHIP_(FilterModePoint), CHIP_(FilterModeLinear) } CHIP_(TextureFilterMode);

typedef enum CHIP_(TextureReadMode) { CHIP_(ReadModeElementType), CHIP_(ReadModeNormalizedFloat) } CHIP_(TextureReadMode);

typedef enum CHIP_(SurfaceBoundaryMode) { CHIP_(BoundaryModeZero), CHIP_(BoundaryModeClamp), CHIP_(BoundaryModeTrap) } CHIP_(SurfaceBoundaryMode);

typedef enum CHIP_(ResourceType) {
  CHIP_(ResourceTypeArray),
  CHIP_(ResourceTypeMipmappedArray),
  CHIP_(ResourceTypeLinear),
  CHIP_(ResourceTypePitch2D)
} CHIP_(ResourceType);

typedef struct CHIP_(ResourceDesc) {
  CHIP_(ResourceType) resType;
  union {
    struct {
      CHIP_(Array_t) array;
    } array;
    struct {
      CHIP_(MipmappedArray_t) mipmap;
    } mipmap;
    struct {
      void *devPtr;
      CHIP_(ChannelFormatDesc) desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      CHIP_(ChannelFormatDesc) desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
} CHIP_(ResourceDesc);

typedef struct CHIP_(TextureDesc) {
  CHIP_(TextureAddressMode) addressMode[3];
  CHIP_(TextureFilterMode) filterMode;
  CHIP_(TextureReadMode) readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  CHIP_(TextureFilterMode) mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
} CHIP_(TextureDesc);

typedef enum CHIP_(ResourceViewFormat) {
  CHIP_(ResViewFormatNone),
  CHIP_(ResViewFormatUnsignedChar1),
  CHIP_(ResViewFormatUnsignedChar2),
  CHIP_(ResViewFormatUnsignedChar4),
  CHIP_(ResViewFormatSignedChar1),
  CHIP_(ResViewFormatSignedChar2),
  CHIP_(ResViewFormatSignedChar4),
  CHIP_(ResViewFormatUnsignedShort1),
  CHIP_(ResViewFormatUnsignedShort2),
  CHIP_(ResViewFormatUnsignedShort4),
  CHIP_(ResViewFormatSignedShort1),
  CHIP_(ResViewFormatSignedShort2),
  CHIP_(ResViewFormatSignedShort4),
  CHIP_(ResViewFormatUnsignedInt1),
  CHIP_(ResViewFormatUnsignedInt2),
  CHIP_(ResViewFormatUnsignedInt4),
  CHIP_(ResViewFormatSignedInt1),
  CHIP_(ResViewFormatSignedInt2),
  CHIP_(ResViewFormatSignedInt4),
  CHIP_(ResViewFormatHalf1),
  CHIP_(ResViewFormatHalf2),
  CHIP_(ResViewFormatHalf4),
  CHIP_(ResViewFormatFloat1),
  CHIP_(ResViewFormatFloat2),
  CHIP_(ResViewFormatFloat4),
  CHIP_(ResViewFormatUnsignedBlockCompressed1),
  CHIP_(ResViewFormatUnsignedBlockCompressed2),
  CHIP_(ResViewFormatUnsignedBlockCompressed3),
  CHIP_(ResViewFormatUnsignedBlockCompressed4),
  CHIP_(ResViewFormatSignedBlockCompressed4),
  CHIP_(ResViewFormatUnsignedBlockCompressed5),
  CHIP_(ResViewFormatSignedBlockCompressed5),
  CHIP_(ResViewFormatUnsignedBlockCompressed6H),
  CHIP_(ResViewFormatSignedBlockCompressed6H),
  CHIP_(ResViewFormatUnsignedBlockCompressed7)
} CHIP_(ResourceViewFormat);

typedef struct CHIP_(ResourceViewDesc) {
  CHIP_(ResourceViewFormat) format;
  size_t width, height, depth;
  unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
} CHIP_(ResourceViewDesc);
