#include "core/Reports.h"

#include "core/Device.h"
#include "core/Module.h"
#include "core/Sanitizer.h"

#include <cstdio>

namespace chip {
namespace {

using abi::Report;

std::string stringAt(uint64_t address) {
  const auto *pointer = reinterpret_cast<const void *>(address);
  auto allocation = findAllocation(pointer);
  if (!allocation || allocation->type != MemoryType::Device)
    return "?";
  std::string text(std::min<size_t>(allocation->bytesFrom(pointer), 4096), '\0');
  allocation->device->copyNow(text.data(), pointer, text.size());
  return text.substr(0, text.find('\0'));
}

std::string place(const Report &report) {
  auto index = [](const uint32_t (&axes)[3]) { return concat("[", axes[0], ",", axes[1], ",", axes[2], "]"); };
  return concat("block: ", index(report.block), ", thread: ", index(report.thread));
}

std::string describeAccess(const Report &report) {
  const auto &[address, size, file] = report.values;
  bool reads = report.kind == Report::IllegalRead || report.kind == Report::IllegalSharedRead;
  std::string text = reads ? "illegal read of " : "illegal write of ";
  bool shared = report.kind == Report::IllegalSharedRead || report.kind == Report::IllegalSharedWrite;
  text += concat(static_cast<uint32_t>(size), " bytes at ");
  if (uint64_t variableBytes = size >> 32; shared || variableBytes)
    text += concat("offset ", static_cast<int64_t>(address), shared ? " of a shared" : " of a device", " variable of ",
                   variableBytes, " bytes");
  else
    text += concat(sanitizer::hexadecimal(address), ", ", sanitizer::describeAddress(address));
  return report.line ? concat(text, " (", sanitizer::sourceFile(file), ":", report.line, ")") : text;
}

Error errorOf(const Report &report) {
  auto inKernel = [&](Status status, const std::string &what) {
    return Error(status, concat("kernel ", Function::nameOf(report.kernel), ": ", place(report), ": ", what));
  };
  switch (report.kind) {
  case Report::Assert:
    return {Status::Assert, concat(stringAt(report.values[1]), ":", report.line, ": ", stringAt(report.values[2]), ": ",
                                   place(report), " Assertion `", stringAt(report.values[0]), "` failed.")};
  case Report::Deadlock: return inKernel(Status::LaunchFailure, "the block's threads wait for each other for ever");
  case Report::StackOverflow: return inKernel(Status::LaunchFailure, "recursion is too deep");
  case Report::NotCooperative: return inKernel(Status::LaunchFailure, "a grid barrier needs a cooperative launch");
  case Report::IllegalSharedRead:
  case Report::IllegalSharedWrite:
  case Report::IllegalRead:
  case Report::IllegalWrite: return inKernel(Status::IllegalAddress, describeAccess(report));
  default: return inKernel(Status::LaunchFailure, "the thread trapped");
  }
}

} // namespace

Error announceReports(const abi::Services &services) {
  uint32_t kept = std::min(services.reportCount, abi::maxReports);
  for (const Report &report : std::span(services.reports, kept))
    std::fprintf(stderr, "%s\n", errorOf(report).what());
  if (services.reportCount > kept)
    std::fprintf(stderr, "%u more threads failed.\n", services.reportCount - kept);
  return errorOf(services.reports[0]);
}

} // namespace chip
