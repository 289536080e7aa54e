// Opens a library, calls its run(), and leaves it open.
#include <dlfcn.h>

int main(int count, char **arguments) {
  void *library = count == 2 ? dlopen(arguments[1], RTLD_NOW) : 0;
  return library ? ((int (*)(void))dlsym(library, "run"))() : 1;
}
