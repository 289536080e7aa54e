#include "RtcSource.h"

#include "support/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <filesystem>

using namespace llvm;

namespace chip::driver {
namespace {

std::string takePreamble(Request &request) {
  std::string macros, includes;
  Words others;
  for (auto flag = request.flags.begin(); flag != request.flags.end(); ++flag)
    if (*flag == "-D") {
      auto [name, value] = StringRef(*++flag).split('=');
      macros += ("#define " + name + " " + (StringRef(*flag).contains('=') ? value : "1") + "\n").str();
    } else if (*flag == "-U") {
      macros += "#undef " + *++flag + "\n";
    } else if (*flag == "-include") {
      includes += "#include \"" + *++flag + "\"\n";
    } else {
      others.push_back(*flag);
    }
  request.flags = others;
  // Including it again lets NDEBUG take effect.
  return macros + "#include <assert.h>\n" +
         (request.device.defaultToDevice ? "#pragma clang force_cuda_host_device begin\n" : "") + includes;
}

void writeNamed(raw_ostream &stream, const RtcFile &file) {
  StringRef text = file.text;
  text.consume_front("\xEF\xBB\xBF");
  (stream << "#line 1 \"").write_escaped(file.name) << "\"\n" << text << "\n\n";
}

} // namespace

RtcSource::RtcSource(const RtcRequest &program, Request &request) {
  SmallString<128> made;
  if (std::error_code problem = sys::fs::createUniqueDirectory("chip", made))
    throw std::runtime_error("cannot create a temporary folder: " + problem.message());
  folder = made.str();

  // A header's name may be any path, so it exists only in Clang's view of the files.
  vfs::YAMLVFSWriter overlay;
  overlay.setUseExternalNames(false);
  std::filesystem::path home = folder + "/program/source";
  std::filesystem::create_directories(home);
  for (auto [index, header] : enumerate(program.headers)) {
    std::string path = folder + "/" + std::to_string(index);
    writeFile(path, [&file = header](raw_ostream &stream) { writeNamed(stream, file); });
    std::string name = (home / header.name).lexically_normal();
    overlay.addFileMapping(name, path);
    headers.push_back(name);
  }
  writeFile(folder + "/overlay", [&](raw_ostream &stream) { overlay.write(stream); });

  std::string source = home / "__source";
  writeFile(source, [&](raw_ostream &stream) {
    stream << "#line 1 \"<options>\"\n" << takePreamble(request);
    writeNamed(stream, program.source);
    for (auto [index, expression] : enumerate(program.nameExpressions))
      stream << "#line 1 \"<name expression>\"\nextern \"C\" { __device__ const volatile void *" << holderOf(index)
             << " = (const volatile void *)(" << expression << "); }\n";
  });
  // Files are also found beside the name that the program was given.
  arguments = {"-I", home, "-idirafter", "." / std::filesystem::path(program.source.name).parent_path(), source};
  if (!headers.empty())
    arguments += {"-ivfsoverlay", folder + "/overlay"};
}

RtcSource::~RtcSource() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

} // namespace chip::driver
