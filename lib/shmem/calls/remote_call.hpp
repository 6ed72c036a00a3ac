// What all calls that name another PE do first.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/shmem/calls/heap.hpp"
#include "lib/shmem/calls/teams.hpp"

namespace tilecast::shmem {

inline int core_of(const Context* context, int pe) {
  return context != nullptr && pe >= 0 && pe < context->state->group.size
             ? context->state->group.core(pe)
             : -1;
}

/// The short path of a call that cannot wait: nowhere unless it is `direct`, and its arguments are
/// right. Otherwise it takes a `RemoteCall`.
[[gnu::always_inline]] inline mpb::Address direct_twin(shmem_ctx_t context, const void* first,
                                                       std::size_t bytes, int pe) {
  return process.direct ? twin_of(first, bytes, core_of(find_context(context), pe))
                        : mpb::Address();
}

class RemoteCall : public Entry {
 public:
  /// `pe` is a rank in the context's team.
  [[gnu::always_inline]] RemoteCall(Site site, shmem_ctx_t handle, int pe)
      : RemoteCall(site, world(site), find_context(handle), pe) {}

  [[nodiscard]] int core() const { return call().peer; }
  [[nodiscard]] Context& context() const { return *context_; }

  [[nodiscard]] mpb::Address twin(const void* first, std::size_t bytes) const {
    const mpb::Address address = twin_of(first, bytes, core());
    if (!address) report_not_symmetric(*this, first, bytes);
    if (process.checked) require_not_freed(*this, first);
    return address;
  }
  /// For an atomic or a wait.
  [[nodiscard]] mpb::Address word(const void* first, std::size_t bytes) const {
    const mpb::Address address = twin(first, bytes);
    if ((address.offset & (bytes - 1)) != 0)
      process.backend->fail("its variable of ", bytes, " bytes is not aligned");
    return address;
  }

  /// Tells the checker how the call's accesses are ordered.
  void declare(mpb::Event::Kind kind, std::span<const std::byte> source = {}) const {
    note({.kind = kind,
          .lines = {core(), 0},
          .buffer = source,
          .context = reinterpret_cast<std::uintptr_t>(context_)});
  }
  /// Tells it that the library keeps a buffer until the next quiet.
  void hold(mpb::Event::Kind kind, const void* first, std::size_t bytes) const {
    if (process.checked)
      hold_buffer(*context_, kind, {static_cast<const std::byte*>(first), bytes});
  }

  /// Programs wait in loops of reads, and the PE that they wait for may need this processor.
  void has_read(mpb::Address address, std::uint64_t value = 0);

 private:
  [[gnu::always_inline]] RemoteCall(Site site, const lib::TeamState& all, Context* context, int pe)
      : Entry(site, all, mpb::CallKind::access, core_of(context, pe)), context_(context) {
    if (core() < 0) fail_bad_target(pe);
  }

  [[noreturn, gnu::cold]] void fail_bad_target(int pe) const;

  Context* context_;
};

}  // namespace tilecast::shmem
