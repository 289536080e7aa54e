// One 16-bit format's types. See family.h.

struct __CHIP_RAW {
  unsigned short x;
};
struct __align__(4) __CHIP_RAW2 {
  unsigned short x, y;
};

struct __CHIP_T {
  typedef __CHIP_BITS __format;
  unsigned short __x;

  __CHIP_T() = default;
  __CHIP_HOST_DEVICE constexpr __CHIP_T(const __CHIP_RAW &raw) : __x(raw.x) {}
  __CHIP_HOST_DEVICE __CHIP_T &operator=(const __CHIP_RAW &raw) { return __x = raw.x, *this; }
  __CHIP_HOST_DEVICE volatile __CHIP_T &operator=(const __CHIP_RAW &raw) volatile { return __x = raw.x, *this; }
  __CHIP_HOST_DEVICE volatile __CHIP_T &operator=(const volatile __CHIP_RAW &raw) volatile {
    return __x = raw.x, *this;
  }
  __CHIP_HOST_DEVICE constexpr operator __CHIP_RAW() const { return {__x}; }
  __CHIP_HOST_DEVICE operator __CHIP_RAW() const volatile { return {__x}; }

#ifdef __CHIP_WITH_CONVERSIONS
#define __CHIP_FROM(T)                                                                                                 \
  __CHIP_HOST_DEVICE __CHIP_T(T value) : __x(__chip::narrow<__CHIP_BITS>(value, __chip::round_rn)) {}                  \
  __CHIP_HOST_DEVICE __CHIP_T &operator=(T value) { return *this = __CHIP_T(value); }
#define __CHIP_TO(T)                                                                                                   \
  __CHIP_HOST_DEVICE operator T() const { return __chip::to_integer<T>(__CHIP_BITS::widen(__x), __chip::round_rz); }
#define __CHIP_BOTH_WAYS(T) __CHIP_FROM(T) __CHIP_TO(T) __CHIP_FROM(unsigned T) __CHIP_TO(unsigned T)
  /// From the other 16-bit format.
  template <class Other, class = typename Other::__format>
  __CHIP_HOST_DEVICE explicit __CHIP_T(Other value) : __CHIP_T(Other::__format::widen(value.__x)) {}
  __CHIP_FROM(float)
  __CHIP_FROM(double)
  __CHIP_BOTH_WAYS(short)
  __CHIP_BOTH_WAYS(int)
  __CHIP_BOTH_WAYS(long)
  __CHIP_BOTH_WAYS(long long)
  __CHIP_TO(char)
  __CHIP_TO(signed char)
  __CHIP_TO(unsigned char)
  __CHIP_HOST_DEVICE operator float() const { return __CHIP_BITS::widen(__x); }
#if defined(__HIPCC__) && defined(__CHIP_KERNEL_LANGUAGE)
  __CHIP_HOST_DEVICE __CHIP_T(_Float16 value)
      : __CHIP_T(__chip::half_bits::widen(__chip::bit_cast<__chip::bits16>(value))) {}
  __CHIP_HOST_DEVICE __CHIP_T &operator=(_Float16 value) { return *this = __CHIP_T(value); }
  __CHIP_HOST_DEVICE operator _Float16() const {
    return __chip::bit_cast<_Float16>(__chip::half_bits::nearest(float(*this)));
  }
#endif
  __CHIP_HOST_DEVICE constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#undef __CHIP_BOTH_WAYS
#undef __CHIP_TO
#undef __CHIP_FROM
#endif
};

struct __align__(4) __CHIP_T2 {
  __CHIP_T x, y;

  __CHIP_T2() = default;
  __CHIP_HOST_DEVICE constexpr __CHIP_T2(const __CHIP_T &low, const __CHIP_T &high) : x(low), y(high) {}
  __CHIP_HOST_DEVICE constexpr __CHIP_T2(const __CHIP_RAW2 &raw) : x(__CHIP_RAW{raw.x}), y(__CHIP_RAW{raw.y}) {}
  __CHIP_HOST_DEVICE constexpr operator __CHIP_RAW2() const { return {x.__x, y.__x}; }
};
