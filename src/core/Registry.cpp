#include "core/Registry.h"

#include "core/Runtime.h"
#include "support/Log.h"

#include <algorithm>
#include <cstring>
#include <shared_mutex>
#include <unordered_map>

namespace chip {

struct RegisteredImage {
  struct Managed {
    std::string name;
    Buffer storage;
  };

  const void *bytes;
  uint64_t order;
  /// Files that were linked into one image each register it.
  unsigned users = 0;
  std::vector<Managed> managed;
  std::mutex mutex;
  std::shared_ptr<Module> module;

  Module &load();
};

Module &RegisteredImage::load() {
  std::lock_guard lock(mutex);
  if (module)
    return *module;
  try {
    module = Module::load(delimitFatBinary(bytes));
  } catch (const InvalidImage &error) {
    log::error("the program's device code cannot be read: ", error.what());
    throw;
  }
  for (const Managed &variable : managed)
    module->bindManaged(variable.name, {variable.storage.data(), variable.storage.size()});
  return *module;
}

namespace {

struct Symbol {
  RegisteredImage *image;
  /// In the program's own memory, like the image.
  const char *name;
};

/// Templates and inline variables have one host address in several images.
using Symbols = std::unordered_multimap<const void *, Symbol>;

struct Registry {
  std::shared_mutex mutex;
  Symbols functions, variables;
  std::map<const void *, RegisteredImage *> images;
  uint64_t imagesSeen = 0;
};

Registry &registry() {
  static auto *registry = new Registry;
  return *registry;
}

std::atomic<uint64_t> unloads{0};

void add(Symbols &symbols, const void *address, Symbol symbol) {
  std::lock_guard lock(registry().mutex);
  symbols.emplace(address, symbol);
}

std::vector<Symbol> lookUp(const Symbols &symbols, const void *address) {
  std::shared_lock lock(registry().mutex);
  std::vector<Symbol> found;
  for (auto [entry, end] = symbols.equal_range(address); entry != end; ++entry)
    found.push_back(entry->second);
  // The first that was registered stays the choice when a library brings another.
  std::ranges::sort(found, {}, [](const Symbol &symbol) { return symbol.image->order; });
  return found;
}

} // namespace

RegisteredImage *registerImage(const void *image) {
  std::lock_guard lock(registry().mutex);
  RegisteredImage *&known = registry().images[image];
  if (!known)
    known = new RegisteredImage{image, registry().imagesSeen++};
  known->users++;
  return known;
}

void unregisterImage(RegisteredImage *image) {
  // Static destructors that run later may still launch its kernels.
  if (Runtime::exiting())
    return;
  {
    std::lock_guard lock(registry().mutex);
    if (--image->users)
      return;
    registry().images.erase(image->bytes);
    for (Symbols *symbols : {&registry().functions, &registry().variables})
      std::erase_if(*symbols, [&](const auto &entry) { return entry.second.image == image; });
    unloads++;
  }
  if (!image->managed.empty())
    for (const auto &device : Runtime::get().devices())
      device->drain();
  delete image;
}

void registerFunction(RegisteredImage *image, const void *stub, const char *name) {
  add(registry().functions, stub, {image, name});
}

void registerVariable(RegisteredImage *image, const void *shadow, const char *name) {
  add(registry().variables, shadow, {image, name});
}

void registerManagedVariable(RegisteredImage *image, void **pointer, void *initial, const char *name, size_t bytes) {
  // Without a device, the host at least can use it.
  *pointer = initial;
  Buffer storage(Runtime::get().device(0), MemoryType::Managed, bytes);
  std::memcpy(storage.data(), initial, bytes);
  *pointer = storage.data();
  for (const void *address : {static_cast<void *>(pointer), *pointer})
    registerVariable(image, address, name);
  std::lock_guard lock(image->mutex);
  image->managed.push_back({name, std::move(storage)});
}

Function &registeredFunction(const void *stub) {
  struct Recent {
    const void *stub;
    Function *function;
    uint64_t unloads;
  };
  static thread_local Recent recents[64];
  Recent &recent = recents[reinterpret_cast<uintptr_t>(stub) * 0x9e3779b97f4a7c15 >> 58];
  uint64_t now = unloads.load(std::memory_order_acquire);
  if (recent.stub == stub && recent.unloads == now && recent.function) [[likely]]
    return *recent.function;
  for (const Symbol &symbol : lookUp(registry().functions, stub))
    if (Function *function = symbol.image->load().findFunction(symbol.name)) {
      function->hostName = stub;
      recent = {stub, function, now};
      return *function;
    }
  fail(Status::InvalidDeviceFunction, "the address is not that of a kernel with device code");
}

DeviceVariable registeredVariable(Device &device, const void *shadow) {
  for (const Symbol &symbol : lookUp(registry().variables, shadow))
    if (auto variable = symbol.image->load().findVariable(device, symbol.name))
      return *variable;
  fail(Status::InvalidSymbol, "the address is not that of a device variable");
}

} // namespace chip
