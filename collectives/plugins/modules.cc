#include "collectives/plugins/modules.hpp"

#include <dlfcn.h>

#include <stdexcept>

// <tilecast/algorithm.hpp> defines it wherever there is an algorithm. If this file is part of a
// shared library, the reference makes the linker export the program's definition.
extern "C" [[gnu::weak]] void tilecast_find_algorithms(const char** first, const char** end);

namespace tilecast::collectives::plugins {
namespace {

using Finder = decltype(&tilecast_find_algorithms);

std::string_view section_of(Finder finder) {
  const char* first = nullptr;
  const char* end = nullptr;
  if (finder != nullptr) finder(&first, &end);
  return {first, end};
}

}  // namespace

std::string_view linked_section() { return section_of(&tilecast_find_algorithms); }

std::string_view plugin_section(const std::string& path) {
  // A static program finds none. Its own would load a second C++ runtime, which cannot throw to it.
  const auto open = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_DEFAULT, "dlopen"));
  if (open == nullptr) {
    throw std::invalid_argument("cannot be loaded by a static program; link the algorithm into it");
  }
  void* const library = open(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    std::string_view cause = dlerror();  // NOLINT(concurrency-mt-unsafe)
    if (cause.starts_with(path + ": ")) cause.remove_prefix(path.size() + 2);
    throw std::invalid_argument("cannot be loaded as a shared library: " + std::string(cause));
  }
  const std::string_view section =
      section_of(reinterpret_cast<Finder>(dlsym(library, "tilecast_find_algorithms")));
  if (section.empty()) {
    throw std::invalid_argument(
        "has no algorithm; its source needs a line TILECAST_ALGORITHM(...);");
  }
  return section;
}

}  // namespace tilecast::collectives::plugins
