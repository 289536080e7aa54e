// A program may have loaded the system's libstdc++ before it loads us. This is all that we need beyond GCC 12's.
#include <string>

#if _GLIBCXX_RELEASE >= 13 && _GLIBCXX_USE_CXX11_ABI
template void std::string::_M_replace_cold(char *, size_t, const char *, size_t, size_t);
#endif
