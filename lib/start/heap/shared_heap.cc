#include "lib/start/heap/shared_heap.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "base/memory/memcheck.hpp"
#include "lib/start/heap/remote_heap.hpp"
#include "lib/start/preload/hooks.hpp"

namespace tilecast::hosted {

bool take_shared_heap_request() {
  const char* const earlier = std::getenv(shared_heap_variable);
  if (earlier == nullptr) return false;
  *earlier == '\0' ? unsetenv("LD_PRELOAD") : setenv("LD_PRELOAD", earlier, 1);
  unsetenv(shared_heap_variable);
  return true;
}

std::string share_heap() {
  const auto install = reinterpret_cast<InstallHooks>(dlsym(RTLD_DEFAULT, install_hooks_symbol));
  if (install == nullptr) return "the program is linked statically, or ignores LD_PRELOAD";

  // The hooks must stay, even if they lie in a shared object that the program closes.
  Dl_info object = {};
  if (dladdr(reinterpret_cast<void*>(share_heap), &object) != 0) {
    dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
  const std::span<const std::byte> range = remote_heap::range();
  static const HeapHooks hooks{range.data(), range.data() + range.size(), remote_heap::allocate,
                               remote_heap::release, remote_heap::usable_bytes};
  // An allocator in the program itself comes before the preloaded one, which cannot tell.
  void* volatile trial =
      !base::under_valgrind() && install(&hooks) ? std::malloc(shortest_remote_block) : nullptr;
  const bool works = remote_heap::holds(trial);
  std::free(trial);
  if (works) return {};
  install(nullptr);
  return "the program has an allocator of its own, or runs under a sanitizer or valgrind";
}

}  // namespace tilecast::hosted
