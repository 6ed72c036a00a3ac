// What OpenSHMEM's calls need of the place where they run. lib/shmem/hosted and lib/shmem/bare each
// define it, together with what heap.hpp, lifetime.hpp and teams.hpp declare.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "lib/entry/entry.hpp"

#if __STDC_HOSTED__
#include <sys/single_threaded.h>
#endif

struct tilecast_shmem_context;

namespace tilecast::shmem {

/// This core's runtime, which the first call starts.
lib::Backend& attach();

/// Under SHMEM_DEBUG it goes to stderr.
void explain(entry::Site site, std::string_view text);

inline bool has_one_thread() {
#if __STDC_HOSTED__
  return __libc_single_threaded != 0;
#else
  return true;
#endif
}

/// Memory for the length of one call. Running out of it ends the job.
class Temporary {
 public:
  Temporary() = default;
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    if (memory_ != nullptr) release();
  }

  /// Only once. The elements are not initialised.
  template <class T>
  std::span<T> make(std::size_t count) {
    allocate(count * sizeof(T));
    return {static_cast<T*>(memory_), count};
  }

 private:
  void allocate(std::size_t bytes);
  void release();

  void* memory_ = nullptr;
};

// Records for the checker, which only a hosted job can have.
/// A non-blocking call keeps the buffer until `finish_held`, at the context's next quiet.
void hold_buffer(const tilecast_shmem_context& context, mpb::Event::Kind kind,
                 std::span<const std::byte> buffer);
void finish_held(const tilecast_shmem_context& context);
void note_locked(const long* lock);
/// False if this PE does not hold it.
bool note_unlocked(const long* lock);

}  // namespace tilecast::shmem
