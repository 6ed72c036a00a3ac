#include "launcher/native/preload.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "lib/start/preload/hooks.hpp"

namespace tilecast::launcher {
namespace {

constexpr unsigned char library[] = {
#include "launcher/native/malloc.inc"
};

std::string value_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// Both variables hold lists with colons.
void prepend(const char* variable, const std::string& item) {
  const std::string rest = value_of(variable);
  setenv(variable, (rest.empty() ? item : item + ':' + rest).c_str(), 1);
}

}  // namespace

// The path goes through the launcher's process, so it also holds behind a script.
Preload::Preload()
    : library_(base::checked(memfd_create("tilecast-malloc", MFD_CLOEXEC), "--shared-heap")),
      path_("/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(library_.get())) {
  base::checked(static_cast<int>(write(library_.get(), library, sizeof library)), "--shared-heap");
}

void Preload::set_environment() const {
  setenv(hosted::shared_heap_variable, value_of("LD_PRELOAD").c_str(), 1);
  prepend("LD_PRELOAD", path_);
  // AddressSanitizer would refuse to start behind another library, though this one steps aside.
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

}  // namespace tilecast::launcher
