#include "core/Discovery.h"
#include "core/Module.h"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace chip {
namespace {

using backend::DeviceInfo;
using backend::DeviceType;

std::optional<size_t> asIndex(const std::string &text) {
  size_t index = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  return error == std::errc() && !*end ? std::optional(index) : std::nullopt;
}

bool mentions(const std::string &name, const std::string &part) {
  auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return !std::ranges::search(name, part, {}, lower, lower).empty();
}

/// `keep` also gets the device's present index.
template <class Keep> void filter(backend::Discovery &discovery, const std::string &reason, Keep keep) {
  std::vector<bool> kept;
  kept.reserve(discovery.devices.size());
  for (const auto &device : discovery.devices)
    kept.push_back(keep(device->info(), kept.size()));
  for (size_t index = 0; index < kept.size(); index++) {
    auto &device = discovery.devices[index];
    if (!kept[index]) {
      discovery.skipped.push_back(concat(device->info().name, " (", device->info().platform, "): ", reason));
      device.reset();
    }
  }
  std::erase(discovery.devices, nullptr);
}

/// What one platform lists twice is two devices.
bool sameHardware(const DeviceInfo &one, const DeviceInfo &other) {
  if (one.type != other.type || (one.platform == other.platform && one.platformIndex == other.platformIndex))
    return false;
  if (one.type == DeviceType::Cpu)
    return true;
  constexpr decltype(one.uuid) none{};
  return one.uuid != none && other.uuid != none ? one.uuid == other.uuid : one.name == other.name;
}

std::string uuidText(const DeviceInfo &info) {
  std::string text = "GPU";
  for (size_t i = 0; i < info.uuid.size(); i++) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10)
      text += '-';
    text += "0123456789abcdef"[info.uuid[i] >> 4];
    text += "0123456789abcdef"[info.uuid[i] & 15];
  }
  return text;
}

/// The list holds indices or the starts of UUIDs, and ends at the first entry that names no further device.
void applyVisibleList(backend::Discovery &discovery, const std::string &list) {
  std::vector<const DeviceInfo *> order;
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries >> std::ws, entry, ',');) {
    const DeviceInfo *named = nullptr;
    for (size_t index = discovery.devices.size(); index--;)
      if (const DeviceInfo &info = discovery.devices[index]->info();
          asIndex(entry) == index || (entry.starts_with("GPU-") && uuidText(info).starts_with(entry)))
        named = &info;
    if (!named || std::ranges::count(order, named))
      break;
    order.push_back(named);
  }
  filter(discovery, "hidden by HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES",
         [&](const DeviceInfo &info, size_t) { return std::ranges::count(order, &info); });
  std::ranges::sort(discovery.devices, {}, [&](auto &device) { return std::ranges::find(order, &device->info()); });
}

} // namespace

void selectDevices(backend::Discovery &discovery, const Options &options) {
  std::ranges::stable_sort(discovery.devices, {}, [](auto &device) { return device->info().type; });
  filter(discovery, "it has no kind of memory that CHIP_DISABLE allows",
         [&](const DeviceInfo &info, size_t) { return decideTraits(info, options).has_value(); });
  if (!options.platform.empty())
    filter(discovery, "not chosen by CHIP_PLATFORM=" + options.platform, [&](const DeviceInfo &info, size_t) {
      auto index = asIndex(options.platform);
      return index ? info.platformIndex == index : mentions(info.platform, options.platform);
    });
  if (!options.deviceType.empty() && options.deviceType != "default")
    filter(discovery, "not chosen by CHIP_DEVICE_TYPE=" + options.deviceType, [&](const DeviceInfo &info, size_t) {
      return options.deviceType == std::array{"gpu", "accel", "cpu"}[static_cast<size_t>(info.type)];
    });

  std::string unchosen = "not chosen by CHIP_DEVICE=" + options.device;
  auto chosenIndex = asIndex(options.device);
  if (!options.device.empty() && !chosenIndex)
    filter(discovery, unchosen, [&](const DeviceInfo &info, size_t) { return mentions(info.name, options.device); });
  filter(discovery, "already listed through another driver; CHIP_PLATFORM or CHIP_BE chooses this one",
         [&](const DeviceInfo &info, size_t index) {
           return std::none_of(discovery.devices.begin(), discovery.devices.begin() + index,
                               [&](auto &earlier) { return sameHardware(earlier->info(), info); });
         });
  if (chosenIndex)
    filter(discovery, unchosen, [&](const DeviceInfo &, size_t index) { return index == chosenIndex; });
  if (options.visibleDevices)
    applyVisibleList(discovery, *options.visibleDevices);
  filter(discovery, concat("a process lists at most ", maxDevices, " devices"),
         [](const DeviceInfo &, size_t index) { return index < maxDevices; });
}

} // namespace chip
