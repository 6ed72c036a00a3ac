// Where cores copy, a line costs more in a ring off the chip than in an MPB. So the writer of a
// point-to-point stream *stages* one range of it at a time in idle slots of its own MPB, and leaves
// that range of the ring unwritten. If something else wants the slots before the reader has come,
// the writer *spills* the range to the ring.
//
// Two flags in the writer's block keep the reader out of slots that have been given back. Each end
// writes its own before it reads the other's, as in Dekker's algorithm:
//
//   range     by the writer: what is staged, or 0 after a spill
//   progress  by the reader: twice the bytes that it has read, plus 1 while it may read the slots
//
// The reader never waits while `progress` is odd, so a spill does not depend on its program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/cxx/streams/ring_block.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

class StagingWriter final : public ProgressHook {
 public:
  /// Until `finish` succeeds, the progress engine has it.
  StagingWriter(Backend& backend, const RingBlock& block);

  [[nodiscard]] static bool suits(const mpb::Chip& chip, const RingBlock& block);

  /// Stages the start of `bytes`, which begin at `position` of the stream, and returns how many.
  /// The ring must have room for them all. Call it for every write, if only with no bytes.
  std::size_t stage(std::uint64_t position, std::span<const std::byte> bytes);
  /// True if the reader may still have to read the slots.
  [[nodiscard]] bool has_range() const { return first_ != end_; }

  bool advance(bool stalled) override;
  /// False while the reader is in the slots.
  bool finish();

 private:
  /// Drops what the reader has read from the range.
  void read_progress();
  void spill();
  bool give_back();

  Backend& backend_;
  RingBlock block_;
  rma::Extent slots_;
  std::uint64_t first_ = 0;  ///< With `end_`, the positions that are staged and may be unread.
  std::uint64_t end_ = 0;
  std::uint64_t at_slots_ = 0;  ///< The position at the start of the slots.
  /// A spill costs more than staging saves, and a program that caused one will cause more.
  bool spilled_ = false;
};

/// Reads `target` from `position` on, of which some may be staged.
void read_staged(Backend& backend, const RingBlock& block, std::uint64_t position,
                 std::span<std::byte> target);

}  // namespace tilecast::lib
