// Where cores copy, a line costs more in a ring off the chip than in an MPB. So the writer of a
// point-to-point stream *stages* one range of it at a time in idle slots of its own MPB, and leaves
// that range of the ring unwritten. If something else wants the slots before the reader has come,
// the writer *spills* the range to the ring, and says so in its count.
//
// The reader's flag `progress` is twice the bytes that it has read, plus 1 while it claims the
// slots. As in Dekker's algorithm, the reader claims before it reads the count, and the writer
// changes the count before it looks for a claim. The reader never waits while it has a claim, so a
// spill does not depend on its program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/cxx/streams/ring_block.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

/// The value of the flag `staged_range`.
struct StagedRange {
  std::uint32_t position = 0;  ///< Its low bits. The reader is less than a ring away.
  std::uint16_t line = 0;      ///< In the writer's MPB.
  std::uint16_t bytes = 0;
};

class StagingWriter final : public ProgressHook {
 public:
  /// The progress engine has it until `finish`.
  StagingWriter(Backend& backend, const RingBlock& block);

  [[nodiscard]] static bool suits(const mpb::Chip& chip, const RingBlock& block);

  /// Is told of every write, for which the ring must have room. Returns how many of its first bytes
  /// it has staged. The caller writes the others, and then the count.
  std::size_t write(std::span<const std::byte> bytes, bool may_stage);
  [[nodiscard]] Staged staged() const { return staged_; }

  bool advance(bool stalled) override;
  void finish();

 private:
  std::size_t stage(std::uint64_t position, std::span<const std::byte> bytes);
  void list_range();
  /// Drops what the reader has read from the range.
  void read_progress();
  void spill();
  void give_back();

  Backend& backend_;
  RingBlock block_;
  rma::Extent slots_;
  StagedRange range_;  ///< The latest.
  Staged staged_ = Staged::nothing;
  std::uint64_t written_ = 0;
  std::size_t last_write_ = 0;  ///< Its bytes.
  std::uint64_t first_ = 0;     ///< With `end_`, the part of the range that may be unread.
  std::uint64_t end_ = 0;
  /// A spill costs more than staging saves, and a program that caused one will cause more.
  bool spilled_ = false;
};

class StagingReader {
 public:
  /// Reads the count. If staged bytes are likely it claims them first, which spares `read` an
  /// access. Should the count show some beyond `position`, the caller must `read` at once.
  mpb::FlagValue read_count(Backend& backend, const RingBlock& block, std::uint64_t position);
  /// Fills `target` from `position` on. `count` is the latest that the caller has seen.
  void read(Backend& backend, const RingBlock& block, mpb::FlagValue count, std::uint64_t position,
            std::span<std::byte> target);

 private:
  mpb::FlagValue claim(Backend& backend, const RingBlock& block, std::uint64_t position);

  StagedRange range_;  ///< The latest.
  bool claims_ = false;
  bool expects_range_ = false;
};

}  // namespace tilecast::lib
