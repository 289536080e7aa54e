// Loaders disagree on where drivers are registered: conda's reads its own prefix, the system's reads /etc, and only
// Khronos's reads OCL_ICD_FILENAMES. All of them forward a call by the table in its first handle, though, so any
// loader serves a platform that was opened here through cl_khr_icd.
#include "backend/OpenCL/Platforms.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace chip::backend::opencl {
namespace {

namespace fs = std::filesystem;

std::string environment(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

std::string libraryNamedIn(const fs::path &icdFile) {
  std::string line;
  std::getline(std::ifstream(icdFile), line);
  line.erase(line.find_last_not_of(" \t\r") + 1);
  return line;
}

/// `place` is a folder of .icd files, one such file, or a library.
void addLibraries(const fs::path &place, std::vector<std::string> &libraries) {
  std::error_code error;
  if (!fs::is_directory(place, error)) {
    libraries.push_back(place.extension() == ".icd" ? libraryNamedIn(place) : place.string());
    return;
  }
  std::vector<fs::path> files(fs::directory_iterator(place, error), fs::directory_iterator());
  std::ranges::sort(files);
  for (const fs::path &file : files)
    if (file.extension() == ".icd")
      libraries.push_back(libraryNamedIn(file));
}

std::vector<std::string> registeredLibraries() {
  std::vector<std::string> libraries;
  if (std::string chosen = environment("OCL_ICD_VENDORS"); !chosen.empty()) {
    addLibraries(chosen, libraries);
  } else {
    std::error_code error;
    for (const char *folder : {CHIP_BUNDLED_DRIVERS, "/etc/OpenCL/vendors"})
      if (fs::is_directory(folder, error))
        addLibraries(folder, libraries);
  }
  std::istringstream names(environment("OCL_ICD_FILENAMES"));
  for (std::string name; std::getline(names, name, ':');)
    libraries.push_back(name);
  std::erase(libraries, "");
  return libraries;
}

template <class Function> std::vector<cl_platform_id> listPlatforms(Function list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0)
    return {};
  std::vector<cl_platform_id> platforms(count);
  check(list(count, platforms.data(), nullptr), "Listing platforms");
  return platforms;
}

void addPlatforms(const std::string &library, std::vector<cl_platform_id> &platforms) {
  void *driver = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!driver)
    throw Error(Error::Driver, dlerror());
  auto find = reinterpret_cast<void *(*)(const char *)>(dlsym(driver, "clGetExtensionFunctionAddress"));
  auto list = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find ? find("clIcdGetPlatformIDsKHR") : nullptr);
  if (!list)
    throw Error(Error::Driver, "it is not an installable client driver");
  std::vector<cl_platform_id> offered = listPlatforms(list);
  if (offered.empty())
    throw Error(Error::Driver, "it offers no platform; its hardware may be absent");

  auto setTable = reinterpret_cast<cl_int (*)(cl_platform_id, void *)>(find("clIcdSetPlatformDispatchDataKHR"));
  auto name = [](cl_platform_id platform) { return queryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME); };
  for (cl_platform_id platform : offered) {
    if (std::ranges::count(platforms, platform))
      continue;
    // From cl_khr_icd 2.0 on, a loader expects to have been the one to supply the table.
    if (setTable)
      setTable(platform, *reinterpret_cast<void **>(platform));
    // Two copies of a driver share library names, and the second would run on parts of the first.
    if (std::ranges::count(platforms, name(platform), name))
      throw Error(Error::Driver, "another copy of " + name(platform) + " is already in use");
    platforms.push_back(platform);
  }
}

} // namespace

std::vector<cl_platform_id> findPlatforms(std::vector<std::string> &skipped) {
  std::vector<cl_platform_id> platforms = listPlatforms(clGetPlatformIDs);
  std::vector<std::string> libraries = registeredLibraries();
  for (const std::string &library : libraries) {
    try {
      addPlatforms(library, platforms);
    } catch (const Error &error) {
      skipped.push_back("OpenCL driver " + library + ": " + error.what());
    }
  }
  if (platforms.empty() && libraries.empty())
    skipped.emplace_back("OpenCL: no driver is registered in OCL_ICD_VENDORS (default /etc/OpenCL/vendors) or "
                         "OCL_ICD_FILENAMES");
  return platforms;
}

} // namespace chip::backend::opencl
