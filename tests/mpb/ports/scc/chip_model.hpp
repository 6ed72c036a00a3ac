// What lies between an SCC core and the MPBs: its L1 cache, with no coherence, and its
// write-combine buffer. The MPBs themselves are bytes of a file that all cores share.
#pragma once

#include <sys/file.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <vector>

namespace tilecast::stand_in {

using Line = std::array<std::byte, 32>;
using LineMask = std::bitset<32>;

/// Makes what a core does to a shared file one step, as it is on the chip.
class Exclusive {
 public:
  explicit Exclusive(int file) : file_(file) { flock(file_, LOCK_EX); }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;
  ~Exclusive() { flock(file_, LOCK_UN); }

 private:
  int file_;
};

/// A line is named by its place in the shared file's mapping. Nothing here allocates, since it runs
/// in signal handlers.
class MpbPath {
 public:
  explicit MpbPath(int file) : file_(file) { cache_.reserve(cache_lines); }

  /// What a read would see, without bringing the line into the cache.
  Line peek(const Line* home) {
    if (const Cached* hit = find(home)) return hit->bytes;
    const Exclusive exclusive(file_);
    return *home;
  }

  Line read(const Line* home) {
    const Line bytes = peek(home);
    if (find(home) == nullptr) {
      if (cache_.size() == cache_lines) cache_.erase(cache_.begin());
      cache_.push_back({home, bytes});
    }
    return bytes;
  }

  /// A write that hits stays in the cache. One that misses waits for the rest of its line.
  void write(Line* home, const Line& bytes, LineMask written) {
    if (written.none()) return;
    if (Cached* hit = find(home)) return merge(hit->bytes, bytes, written);
    if (home != combined_home_) flush();
    combined_home_ = home;
    merge(combined_, bytes, written);
    combined_mask_ |= written;
    if (combined_mask_.all()) flush();
  }

  /// `peek`, with this core's waiting writes on top.
  Line as_written(const Line* home) {
    Line bytes = peek(home);
    if (home == combined_home_) merge(bytes, combined_, combined_mask_);
    return bytes;
  }

  void invalidate() { cache_.clear(); }

 private:
  static constexpr std::size_t cache_lines = 512;

  struct Cached {
    const Line* home;
    Line bytes;
  };

  static void merge(Line& into, const Line& from, LineMask mask) {
    for (std::size_t i = 0; i < into.size(); ++i) into[i] = mask[i] ? from[i] : into[i];
  }

  Cached* find(const Line* home) {
    const auto found = std::ranges::find(cache_, home, &Cached::home);
    return found == cache_.end() ? nullptr : &*found;
  }

  void flush() {
    if (combined_mask_.none()) return;
    const Exclusive exclusive(file_);
    merge(*combined_home_, combined_, combined_mask_);
    combined_mask_.reset();
  }

  int file_;
  std::vector<Cached> cache_;
  Line* combined_home_ = nullptr;
  Line combined_{};
  LineMask combined_mask_;
};

}  // namespace tilecast::stand_in
