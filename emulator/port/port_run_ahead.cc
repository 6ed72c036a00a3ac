// Running ahead through a short collective. The kernel gets a copy of the call's buffers, the
// mirror, and moves and folds the data there. So the core queues the whole call with one handoff,
// and not one for each chunk that it receives. The accesses and their times are the same.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "collectives/kernels/kernels.hpp"
#include "emulator/port/port.hpp"

namespace tilecast::emulator {
namespace {

/// The kernel rounds to nearest, keeps subnormal numbers and never traps. False if the program may
/// have asked for anything else.
bool has_default_arithmetic() {
#if defined(__x86_64__)
  constexpr unsigned sticky_flags = 0x3f;
  constexpr unsigned default_control = 0x1f80;
  return (__builtin_ia32_stmxcsr() & ~sticky_flags) == default_control;
#else
  return false;
#endif
}

PrivateRange range_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size()};
}

/// Joins the ranges that overlap, as the input and the output of a call in place do.
std::array<PrivateRange, 3> disjoint_ranges(const mpb::CallBuffers& buffers) {
  std::array<PrivateRange, 3> ranges;
  std::ranges::transform(buffers.used, ranges.begin(), range_of);
  std::ranges::sort(ranges, {}, &PrivateRange::address);
  for (std::size_t index = 1; index < ranges.size(); ++index) {
    PrivateRange& low = ranges[index - 1];
    PrivateRange& high = ranges[index];
    if (high.address >= low.address + low.bytes) continue;
    high.bytes = std::max(low.bytes, high.address - low.address + high.bytes);
    high.address = std::exchange(low, {}).address;
  }
  return ranges;
}

}  // namespace

std::optional<std::uint64_t> Port::kernel_number(const mpb::Combiner& combiner) {
  // A wider number may be the x87's, which has settings of its own.
  if (combiner.element_bytes > sizeof(double) || !has_default_arithmetic()) return std::nullopt;
  if (std::exchange(last_kernel_, combiner.kernel) != combiner.kernel) {
    last_kernel_number_ = kernels::number_of(combiner.kernel);
  }
  return last_kernel_number_;
}

bool Port::begin_run_ahead(const mpb::CallBuffers& buffers) {
  // Observers are shown each move's data, and other cores may reach memory that has plain pointers.
  if (config_.observed || has_pointers_ || queue_ != nullptr) return false;
  MirrorInfo info{.buffers = disjoint_ranges(buffers)};
  std::size_t bytes = 0;
  for (const PrivateRange& range : info.buffers) bytes += range.bytes;
  if (bytes > MirrorInfo::most_bytes) return false;
  if (buffers.combiner != nullptr) {
    const std::optional<std::uint64_t> number = kernel_number(*buffers.combiner);
    if (!number) return false;
    info.kernel = *number;
  }

  const Scope scope(*this);
  std::byte* next = reserve(Opcode::begin_mirror, 0, sizeof info + bytes);
  std::memcpy(next, &info, sizeof info);
  next += sizeof info;
  for (const PrivateRange& range : info.buffers) {
    next = std::copy_n(reinterpret_cast<const std::byte*>(range.address), range.bytes, next);
  }
  append(sizeof info + bytes);
  mirror_ = info;
  status_.log.blocks(call_, messages_);
  return true;
}

void Port::end_run_ahead(const mpb::CallBuffers& buffers) {
  const Scope scope(*this);
  const PrivateRange result = range_of(buffers.result);
  post(Opcode::end_mirror, 0, std::as_bytes(std::span(&result, 1)));
  hand_over();
  std::copy_n(commands_.reply(), result.bytes, buffers.result.data());
  mirror_.reset();
  own_.cached_flag = {};
}

}  // namespace tilecast::emulator
