// What a command line asks for, in either dialect.
#pragma once

#include <string>
#include <vector>

namespace chip::driver {

using Words = std::vector<std::string>;

inline Words &operator+=(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline Words operator+(Words words, const Words &more) { return words += more; }

enum class Dialect { Hip, Cuda };

/// Of several on one command line, the one that stops earliest counts.
enum class Action {
  Link,
  Archive,
  DeviceLink,
  Object,
  Assembly,
  Check,
  Preprocess,
  ListDependencies,
  ListTargets,
  Version,
  Help
};

/// What nvcc's --ptx and --cuda write in place of an object or a code object.
enum class Wrapping { None, Text, HostSource };

enum class Sides { Both, Host, Device };

struct Input {
  enum Kind { KernelSource, HostSource, LinkerFile, LinkerFlag } kind;
  std::string text;
  /// Of a host source, as for -x; empty where the suffix says it.
  std::string language;
};

struct DeviceOptions {
  bool relocatable = false;
  bool sourceLines = false;
  bool fastFunctions = false;
  bool approximateDivision = false;
  bool approximateSquareRoot = false;
  /// Fast math flushes denormal floats where that is free.
  enum Flushing { Never, WhereFree, Always } flushing = Never;
  /// For run-time compilation: functions without a qualifier are device functions.
  bool defaultToDevice = false;
  bool bufferedPrintf = false;
};

struct Request {
  Dialect dialect = Dialect::Hip;
  Action action = Action::Link;
  Sides sides = Sides::Both;
  Wrapping wrapping = Wrapping::None;
  /// Of an output that has no name, where the action does not say it.
  std::string suffix;
  /// In the order of the command line.
  std::vector<Input> inputs;
  std::string output, outputFolder;

  /// GCC's and Clang's flags: for every step, for host compilers and the linker, and for kernel sources alone.
  Words flags, hostFlags, kernelFlags, deviceFlags;
  Words dependencyFlags;
  std::string dependencyFile;
  Words libraryFolders;
  std::string hostCompiler;
  /// What precedes the number in a list of targets.
  std::string targetPrefix;
  DeviceOptions device;

  bool linkRuntime = true;
  bool openMp = false;
  bool quiet = false;
  bool verbose = false;
  bool dryRun = false;
  bool keepFiles = false;
  std::string keepFolder;
  bool run = false;
  Words runArguments;
};

/// Throws std::runtime_error for a flag that is malformed or cannot be honoured.
Request parseCommandLine(Dialect dialect, const Words &arguments);

} // namespace chip::driver
