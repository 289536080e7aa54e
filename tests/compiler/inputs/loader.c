// Opens, uses and closes a library with device code, twice.
#include <dlfcn.h>

int main(int count, char **arguments) {
  for (int round = 0; round < 2 && count == 2; round++) {
    void *library = dlopen(arguments[1], RTLD_NOW);
    int (*onDevice)(int) = library ? (int (*)(int))dlsym(library, "onDevice") : 0;
    if (!onDevice || onDevice(round) != 6 * round + 6 || dlclose(library) != 0)
      return 1;
  }
  return count != 2;
}
