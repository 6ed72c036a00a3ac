// It never uses the heap, whose addresses decide the time that an emulated program takes.
#include "lib/start/callers/callers.hpp"

#include <link.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <span>
#include <string_view>

#include "base/host/process_wide.hpp"
#include "lib/start/launch/launch_info.hpp"

namespace tilecast::hosted {
namespace {

struct KnownModule {
  Module module;
  std::array<char, longest_module_name + offset_suffix.size() + 1> name{};
};

/// Calls from further modules have no place.
TILECAST_PROCESS_WIDE constinit std::array<KnownModule, 32> known;
TILECAST_PROCESS_WIDE constinit std::size_t known_count = 0;

void add(const dl_phdr_info& info, const ElfW(Phdr) & code) {
  std::array<char, PATH_MAX> program{};
  std::string_view path = info.dlpi_name;
  if (path.empty() && readlink("/proc/self/exe", program.data(), program.size() - 1) > 0) {
    path = program.data();
  }
  announce_module(path);
  auto& [module, name] = known[known_count++];
  const std::size_t length =
      path.substr(path.rfind('/') + 1).copy(name.data(), longest_module_name);
  offset_suffix.copy(&name[length], offset_suffix.size());
  module = {info.dlpi_addr + code.p_vaddr, code.p_memsz, info.dlpi_addr, name.data()};
  calling_module = module;
}

int add_if_it_holds(dl_phdr_info* info, std::size_t /*size*/, void* address) {
  const std::uintptr_t offset = *static_cast<std::uintptr_t*>(address) - info->dlpi_addr;
  for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || offset - segment.p_vaddr >= segment.p_memsz) continue;
    add(*info, segment);
    return 1;
  }
  return 0;
}

}  // namespace

constinit Module calling_module;

void find_calling_module(std::uintptr_t address) {
  for (const KnownModule& each : std::span(known).first(known_count)) {
    calling_module = each.module;
    if (address - calling_module.first < calling_module.bytes) return;
  }
  calling_module = {};
  if (known_count < known.size()) dl_iterate_phdr(add_if_it_holds, &address);
}

}  // namespace tilecast::hosted
