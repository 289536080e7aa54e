// Has no qualifier, for NVRTC's -default-device.
inline int twice(int x) { return 2 * x; }
