// The private memory that started moves may still be reading.
#pragma once

#include <cstddef>

#include "base/memory/uninitialised.hpp"
#include "collectives/schedule/task.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::collectives {

/// Moves that others start on the same port, or that are not recorded, only make the waits longer.
template <mpb::Port P>
class InFlight {
 public:
  explicit InFlight(P& port) : port_(port) {}

  /// Records the move that was started last.
  void add(const std::byte* source, std::size_t bytes) {
    if (count_ == sources_.size()) keep_latest(count_ - 1);
    sources_[end_++ % sources_.size()] = {source, bytes};
    ++count_;
  }

  /// Returns when these bytes may be written.
  void await_reads_of(const std::byte* target, std::size_t bytes) {
    for (std::size_t later = 0; later < count_; ++later) {
      const Source& source = sources_[(end_ - 1 - later) % sources_.size()];
      if (overlap(source.first, source.bytes, target, bytes)) return keep_latest(later);
    }
  }

  void await_all() {
    if (count_ > 0) keep_latest(0);
  }

 private:
  struct Source {
    const std::byte* first = nullptr;
    std::size_t bytes = 0;
  };

  void keep_latest(std::size_t count) {
    port_.await_all_but(count);
    count_ = count;
  }

  P& port_;
  std::size_t end_ = 0;
  std::size_t count_ = 0;
  base::Uninitialised<Source, rma::step_width> sources_;
};

}  // namespace tilecast::collectives
