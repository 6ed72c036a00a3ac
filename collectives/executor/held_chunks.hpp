// Transient chunks that a core with DMA leaves in their slots. The move that forwards one combines
// it on the way, so the core neither waits for the combining nor stores the result.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/configuration/configuration.hpp"
#include "base/memory/uninitialised.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::collectives {

/// A queue, in the order of arrival.
class HeldChunks {
 public:
  struct Chunk {
    std::uint64_t tick = 0;
    const std::byte* into = nullptr;  ///< Where the schedule has the result. Null once it is sent.
    const std::byte* operand = nullptr;
    std::uint32_t slot = 0;  ///< Its offset in this core's MPB.
    bool operand_first = true;
  };

  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] bool full() const { return end_ - first_ == chunks_.size(); }
  [[nodiscard]] const Chunk& front() const { return chunks_[first_ % chunks_.size()]; }
  void push(const Chunk& chunk) { chunks_[end_++ % chunks_.size()] = chunk; }
  void pop() { ++first_; }

  /// If `move` sends the result of a held chunk, it gets that chunk and its operand as its sources.
  void redirect(mpb::Move& move, int core, const mpb::Combiner& combiner) {
    for (std::size_t i = first_; i != end_; ++i) {
      Chunk& chunk = chunks_[i % chunks_.size()];
      if (chunk.into != move.from_private) continue;
      move.from_private = chunk.into = nullptr;
      move.from_address = {core, chunk.slot};
      move.fold = {&combiner, chunk.operand, chunk.operand_first};
      return;
    }
  }

 private:
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  /// No schedule of the small configuration holds chunks.
  base::Uninitialised<Chunk, configuration::small ? 1 : 16> chunks_;
};

}  // namespace tilecast::collectives
