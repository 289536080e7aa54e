// One dialect's C++ texture references. On the device, each is a variable that holds a texture object.

#ifndef CHIP_TEXTURE_TEMPLATE_DECLARED
#define CHIP_TEXTURE_TEMPLATE_DECLARED
template <class T, int Type = CHIP_(TextureType1D), CHIP_(TextureReadMode) Mode = CHIP_(ReadModeElementType)>
struct
#if defined(__HIP__) || defined(__CUDA__)
    __attribute__((device_builtin_texture_type))
#endif
    texture : textureReference {
  typedef T __texel;
  static const bool __normalized_read = Mode != CHIP_(ReadModeElementType);

  texture(int normalizedCoordinates = 0, CHIP_(TextureFilterMode) filter = CHIP_(FilterModePoint),
          CHIP_(TextureAddressMode) address = CHIP_(AddressModeClamp),
          CHIP_(ChannelFormatDesc) format = CHIP_(CreateChannelDesc)<T>())
      : textureReference{
            normalizedCoordinates, Mode, filter, {address, address, address}, format, 0, 0,
            CHIP_(FilterModePoint), 0, 0, 0,
            {0, 0, 0, 0}} {}
};

inline CHIP_(Error_t) CHIP_(BindTexture)(size_t *offset, const textureReference &reference, const void *pointer,
                           const CHIP_(ChannelFormatDesc) &format, size_t bytes = ~0u) {
  return CHIP_(BindTexture)(offset, &reference, pointer, &format, bytes);
}

inline CHIP_(Error_t)
    CHIP_(BindTexture)(size_t *offset, const textureReference &reference, const void *pointer, size_t bytes = ~0u) {
  return CHIP_(BindTexture)(offset, &reference, pointer, &reference.channelDesc, bytes);
}

inline CHIP_(Error_t)
    CHIP_(BindTexture2D)(size_t *offset, const textureReference &reference, const void *pointer,
                             const CHIP_(ChannelFormatDesc) &format, size_t width, size_t height, size_t pitch) {
  return CHIP_(BindTexture2D)(offset, &reference, pointer, &format, width, height, pitch);
}

inline CHIP_(Error_t)
    CHIP_(BindTexture2D)(size_t *offset, const textureReference &reference, const void *pointer, size_t width,
                             size_t height, size_t pitch) {
  return CHIP_(BindTexture2D)(offset, &reference, pointer, &reference.channelDesc, width, height, pitch);
}

inline CHIP_(Error_t) CHIP_(BindTextureToArray)(const textureReference &reference, CHIP_(Array_const_t) array,
                                  const CHIP_(ChannelFormatDesc) &format) {
  return CHIP_(BindTextureToArray)(&reference, array, &format);
}

inline CHIP_(Error_t) CHIP_(BindTextureToArray)(const textureReference &reference, CHIP_(Array_const_t) array) {
  return CHIP_(BindTextureToArray)(&reference, array, &reference.channelDesc);
}

inline CHIP_(Error_t)
    CHIP_(BindTextureToMipmappedArray)(const textureReference &reference, CHIP_(MipmappedArray_const_t) mipmap) {
  return CHIP_(BindTextureToMipmappedArray)(&reference, mipmap, &reference.channelDesc);
}

inline CHIP_(Error_t) CHIP_(UnbindTexture)(const textureReference &reference) { return CHIP_(UnbindTexture)(&reference); }

inline CHIP_(Error_t) CHIP_(GetTextureAlignmentOffset)(size_t *offset, const textureReference &reference) {
  return CHIP_(GetTextureAlignmentOffset)(offset, &reference);
}
#endif
