#include "lib/shmem/calls/host.hpp"

#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "lib/shmem/calls/process.hpp"
#include "lib/start/launch/start.hpp"

namespace tilecast::shmem {
namespace {

struct Held {
  std::map<const tilecast_shmem_context*, std::vector<std::span<const std::byte>>> buffers;
  std::set<const long*> locks;
};

Held& held() {
  static auto* const result = new Held;
  return *result;
}

}  // namespace

lib::Backend& attach() { return hosted::attach(); }

void explain(Site site, std::string_view text) {
  if (!process.debug) return;
  std::fprintf(stderr, "tilecast: PE %d in %s: %s\n", process.backend->world().rank, site.name,
               std::string(text).c_str());
}

void Temporary::allocate(std::size_t bytes) { memory_ = ::operator new(bytes); }
void Temporary::release() { ::operator delete(memory_); }

void hold_buffer(const tilecast_shmem_context& context, mpb::Event::Kind kind,
                 std::span<const std::byte> buffer) {
  note({.kind = kind, .buffer = held().buffers[&context].emplace_back(buffer)});
}

void finish_held(const tilecast_shmem_context& context) {
  const auto found = held().buffers.extract(&context);
  if (!found) return;
  for (const std::span<const std::byte> buffer : found.mapped()) {
    note({.kind = mpb::Event::Kind::finished, .buffer = buffer});
  }
}

void note_locked(const long* lock) { held().locks.insert(lock); }
bool note_unlocked(const long* lock) { return held().locks.erase(lock) != 0; }

}  // namespace tilecast::shmem
