#include "DeviceLink.h"

#include "DeviceCode.h"
#include "Installation.h"
#include "Process.h"
#include "support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/OffloadBinary.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MD5.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace chip::driver {
namespace {

// Keys of the offload entries: one has a unit's bitcode, and the other says that a device link has taken it.
constexpr const char *unitKey = "chip-unit", *linkedKey = "chip-linked";

struct Unit {
  std::string name, bitcode;
  bool archived;
};

std::string pack(StringRef key, StringRef unit, StringRef content) {
  object::OffloadBinary::OffloadingImage image{object::IMG_Bitcode, object::OFK_HIP};
  image.StringData[key] = unit;
  image.Image = MemoryBuffer::getMemBuffer(content, "", false);
  return object::OffloadBinary::write(image).str().str();
}

/// Clang renames a static variable when it sees the host use it, and leaves earlier uses with the old name.
void mergeRenamedStatics(Module &module) {
  for (GlobalVariable &renamed : module.globals())
    if (GlobalVariable *old = module.getNamedGlobal(renamed.getName().split(".static.").first); old && old != &renamed)
      old->replaceAllUsesWith(&renamed);
}

/// Empty if the input is no file, or a shared library, whose device code is its own.
std::string pathOf(const Request &request, const Input &input) {
  StringRef name = input.text;
  if (input.kind == Input::LinkerFile)
    return input.text;
  if (!name.consume_front("-l"))
    return "";
  std::string file = name.consume_front(":") ? name.str() : "lib" + name.str() + ".a";
  for (const std::string &folder : request.libraryFolders)
    if (std::string path = (Twine(folder) + "/" + file).str(); sys::fs::exists(path))
      return path;
  return "";
}

std::vector<Unit> findUnits(const Request &request, const std::vector<Input> &inputs) {
  std::vector<Unit> units;
  StringSet<> seen, linked;
  for (const Input &input : inputs) {
    // The host's linker reports what is missing or unreadable.
    auto file = MemoryBuffer::getFile(pathOf(request, input), false, false);
    file_magic kind = file ? identify_magic((*file)->getBuffer()) : file_magic(file_magic::unknown);
    if (!is_contained(
            {file_magic::elf_relocatable, file_magic::archive, file_magic::bitcode, file_magic::offload_binary}, kind))
      continue;
    SmallVector<object::OffloadFile> entries;
    consumeError(object::extractOffloadBinaries(**file, entries));
    for (const object::OffloadFile &entry : entries) {
      StringRef unit = entry.getBinary()->getString(unitKey);
      linked.insert(entry.getBinary()->getString(linkedKey));
      if (!unit.empty() && seen.insert(unit).second)
        units.push_back({unit.str(), entry.getBinary()->getImage().str(), kind == file_magic::archive});
    }
  }
  std::erase_if(units, [&](const Unit &unit) { return linked.contains(unit.name); });
  return units;
}

std::string linkUnits(const Request &request, const std::vector<Unit> &units, const std::string &output) {
  std::string problem;
  std::unique_ptr<LLVMContext> context = makeContext(problem);
  Module whole(output, *context);
  for (const Unit &unit : units) {
    std::unique_ptr<Module> part = parseBitcode(unit.bitcode, *context);
    // A library's definition gives way to the program's.
    for (GlobalObject &object : part->global_objects())
      if (unit.archived && object.hasExternalLinkage() && !object.isDeclaration())
        object.setLinkage(GlobalValue::WeakAnyLinkage);
    if (Linker::linkModules(whole, std::move(part)))
      throw std::runtime_error("cannot link device code: " + problem);
  }
  return makeFatBinary(request, whole, output);
}

/// Defines the two symbols that Clang's registration code for each unit refers to.
void defineImage(Module &host, const std::vector<Unit> &units, StringRef fatBinary) {
  Constant *bytes = ConstantDataArray::getString(host.getContext(), fatBinary, false);
  auto *image = new GlobalVariable(host, bytes->getType(), true, GlobalValue::PrivateLinkage, bytes, "image");
  image->setSection(".hip_fatbin");
  image->setAlignment(Align(8));
  auto *handle = new GlobalVariable(host, image->getType(), false, GlobalValue::PrivateLinkage,
                                    Constant::getNullValue(image->getType()), "handle");
  for (const Unit &unit : units) {
    std::string hash = utohexstr(MD5Hash(unit.name), true);
    for (auto [name, target] : {std::pair("__hip_fatbin_", image), {"__hip_gpubin_handle_", handle}})
      GlobalAlias::create(GlobalValue::WeakAnyLinkage, name + hash, target)
          ->setVisibility(GlobalValue::HiddenVisibility);
    embedBufferInModule(host, {pack(linkedKey, unit.name, ""), ""}, ".llvm.offloading", Align(8));
  }
}

} // namespace

std::string packRelocatable(Module &module, const std::string &unit) {
  mergeRenamedStatics(module);
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return pack(unitKey, unit, bitcode);
}

bool linkDeviceCode(const Request &request, const std::vector<Input> &inputs, const std::string &output,
                    bool optional) {
  std::vector<Unit> units = findUnits(request, inputs);
  if (request.dryRun || (units.empty() && optional))
    return false;
  if (request.sides == Sides::Device) {
    if (units.empty())
      throw std::runtime_error("the inputs have no relocatable device code");
    std::string fatBinary = linkUnits(request, units, output);
    writeFile(output, [&](raw_ostream &file) { file << fatBinary; });
    return true;
  }
  LLVMContext context;
  Module host("device link", context);
  if (!units.empty())
    defineImage(host, units, linkUnits(request, units, request.output.empty() ? "a.out" : request.output));
  TemporaryFile bitcode("bc");
  writeFile(bitcode.path, [&](raw_ostream &file) { WriteBitcodeToFile(host, file); });
  Words command = clang(request);
  run(request, command += {"-w", "-fPIC", "-c", bitcode.path, "-o", output});
  return true;
}

} // namespace chip::driver
