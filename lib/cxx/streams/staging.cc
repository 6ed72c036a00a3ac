#include "lib/cxx/streams/staging.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/runtime/slot_loans.hpp"

namespace tilecast::lib {
namespace {

/// Staging takes three more accesses to flags, which cost about what so many lines save. A range
/// that is unlike the one before takes up to twice as many.
constexpr std::uint32_t fewest_lines = 8;
constexpr std::size_t most_bytes = std::size_t{32} << 10U;

}  // namespace

StagingWriter::StagingWriter(Backend& backend, const RingBlock& block)
    : backend_(backend), block_(block) {
  backend_.progress().attach(*this);
}

bool StagingWriter::suits(const mpb::Chip& chip, const RingBlock& block) {
  // Elsewhere the read of one flag might overtake the write of the other.
  const bool in_order = !chip.capabilities.posted_writes && !chip.capabilities.coherent;
  return in_order && chip.capabilities.dma_ports == 0 &&
         chip.mpb_bytes / chip.line_bytes <= UINT16_MAX && block.ring_bytes() <= INT32_MAX / 2;
}

std::size_t StagingWriter::write(std::span<const std::byte> bytes, bool may_stage) {
  const std::uint64_t position = std::exchange(written_, written_ + bytes.size());
  const bool regular = std::exchange(last_write_, bytes.size()) == bytes.size();
  const std::uint32_t least = (regular ? 1 : 2) * fewest_lines * backend_.chip().line_bytes;
  read_progress();
  if (staged_ == Staged::nothing) {
    return may_stage && !spilled_ && bytes.size() > least ? stage(position, bytes) : 0;
  }
  if (staged_ == Staged::as_before) list_range();
  return 0;
}

std::size_t StagingWriter::stage(std::uint64_t position, std::span<const std::byte> bytes) {
  const std::uint32_t line = backend_.chip().line_bytes;
  const auto wanted = static_cast<std::uint32_t>(std::min(bytes.size(), most_bytes));
  if (slots_.bytes == 0) {
    slots_ = backend_.slot_loans().borrow(fewest_lines * line, (wanted + line - 1) / line * line);
    if (slots_.bytes == 0) return 0;
  }
  const StagedRange before =
      std::exchange(range_, {static_cast<std::uint32_t>(position),
                             static_cast<std::uint16_t>(slots_.offset / line),
                             static_cast<std::uint16_t>(std::min(wanted, slots_.bytes))});
  backend_.access().move({.from_private = bytes.data(),
                          .to_address = {block_.core(), slots_.offset},
                          .bytes = range_.bytes});
  first_ = position;
  end_ = position + range_.bytes;
  staged_ = Staged::as_before;
  if (end_ != written_ || range_.line != before.line || range_.bytes != before.bytes) list_range();
  return range_.bytes;
}

void StagingWriter::list_range() {
  backend_.access().write_flag({block_.staged_range(), std::bit_cast<mpb::FlagValue>(range_)});
  staged_ = Staged::as_listed;
}

void StagingWriter::read_progress() {
  if (staged_ == Staged::nothing) return;
  first_ = std::clamp(backend_.access().read_flag(block_.progress()) / 2, first_, end_);
  if (first_ == end_) staged_ = Staged::nothing;
}

/// It leaves out what has been read, whose place in the ring may hold later bytes by now.
void StagingWriter::spill() {
  Access& access = backend_.access();
  while (first_ != end_) {
    const auto left = static_cast<std::size_t>(end_ - first_);
    const mpb::Move move{.from_address = {block_.core(), slots_.offset + range_.bytes - left},
                         .to_address = block_.data(first_),
                         .bytes = block_.unwrapped(first_, left)};
    access.move(move);
    first_ += move.bytes;
  }
  staged_ = Staged::nothing;
  spilled_ = true;
  access.write_flag({block_.count(), count_of(written_, staged_)});
  // A claim lasts for one get. `Access::wait` would advance the hooks, this one among them.
  const mpb::FlagValue progress = access.read_flag(block_.progress());
  while (progress % 2 != 0 && access.read_flag(block_.progress()) == progress) continue;
}

void StagingWriter::give_back() {
  read_progress();
  if (staged_ != Staged::nothing) spill();
  backend_.slot_loans().give_back(std::exchange(slots_, {}));
}

bool StagingWriter::advance(bool /*stalled*/) {
  if (slots_.bytes == 0 || !backend_.slot_loans().recalled()) return false;
  give_back();
  return true;
}

void StagingWriter::finish() {
  if (slots_.bytes > 0) give_back();
  backend_.progress().detach(*this);
}

mpb::FlagValue StagingReader::claim(Backend& backend, const RingBlock& block,
                                    std::uint64_t position) {
  backend.access().write_flag({block.progress(), 2 * position + 1});
  claims_ = true;
  return backend.access().read_flag(block.count());
}

mpb::FlagValue StagingReader::read_count(Backend& backend, const RingBlock& block,
                                         std::uint64_t position) {
  if (!expects_range_) return backend.access().read_flag(block.count());
  const mpb::FlagValue count = claim(backend, block, position);
  if (written_in(count) == position) {
    backend.access().write_flag({block.progress(), 2 * position});
    claims_ = false;
  }
  return count;
}

void StagingReader::read(Backend& backend, const RingBlock& block, mpb::FlagValue count,
                         std::uint64_t position, std::span<std::byte> target) {
  if (!claims_ && staged_in(count) != Staged::nothing) count = claim(backend, block, position);
  if (staged_in(count) == Staged::as_listed) {
    range_ = std::bit_cast<StagedRange>(backend.access().read_flag(block.staged_range()));
  } else if (staged_in(count) == Staged::as_before) {
    range_.position = static_cast<std::uint32_t>(written_in(count) - range_.bytes);
  }
  const std::uint32_t staged = staged_in(count) == Staged::nothing ? 0 : range_.bytes;
  const mpb::Address slots{block.core(), std::size_t{range_.line} * backend.chip().line_bytes};
  expects_range_ = staged > 0;
  while (!target.empty()) {
    // Both differences wrap. The one that would be negative is longer than any ring.
    const std::uint32_t within = static_cast<std::uint32_t>(position) - range_.position;
    const std::uint32_t before = range_.position - static_cast<std::uint32_t>(position);
    mpb::Move move{.from_address = block.data(position),
                   .to_private = target.data(),
                   .bytes = block.unwrapped(position, target.size())};
    if (within < staged) {
      move.from_address = slots + within;
      move.bytes = std::min<std::size_t>(target.size(), staged - within);
    } else if (staged > 0) {
      move.bytes = std::min<std::size_t>(move.bytes, before);
    }
    position += move.bytes;
    target = target.subspan(move.bytes);
    if (target.empty() && std::exchange(claims_, false))
      move.then = {block.progress(), 2 * position};
    backend.access().move(move);
  }
}

}  // namespace tilecast::lib
