// One call of a collective, planned and ready to run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

struct Buffers {
  const std::byte* input = nullptr;
  std::byte* output = nullptr;
  std::byte* scratch = nullptr;

  [[nodiscard]] std::byte* at(const Block& block) const {
    if (block.buffer == Buffer::scratch) return scratch + block.offset;
    // No schedule writes its input: the verifier sees to that.
    return (block.buffer == Buffer::output ? output : const_cast<std::byte*>(input)) + block.offset;
  }
};

struct Task {
  Problem problem;
  Plan plan;
  Buffers buffers;
  mpb::Combiner combiner;
  /// Runs in the plan's place if all members' buffers lie in remote memory.
  std::optional<Schedule> one_sided = {};
};

/// What tells a team's problems of one length apart, in two words that compare quickly.
class Signature {
 public:
  Signature() = default;
  Signature(Op op, int root, std::size_t element_bytes, mpb::Arithmetic arithmetic, Order order)
      : kind_(std::uint64_t{static_cast<std::uint32_t>(root)} | bits(op, 32) |
              bits(arithmetic, 40) | bits(order, 48)),
        element_bytes_(element_bytes) {}
  explicit Signature(const Problem& problem)
      : Signature(problem.op, problem.root, problem.element_bytes, problem.arithmetic,
                  problem.order) {}

  [[nodiscard]] Op op() const { return static_cast<Op>(static_cast<std::uint8_t>(kind_ >> 32U)); }
  /// Differs between neighbouring roots, and between collectives.
  [[nodiscard]] std::size_t hash() const {
    return static_cast<std::size_t>(kind_ + 3 * (kind_ >> 32U));
  }
  friend bool operator==(Signature, Signature) = default;

 private:
  template <class Enum>
  static std::uint64_t bits(Enum value, unsigned shift) {
    return static_cast<std::uint64_t>(value) << shift;
  }

  std::uint64_t kind_ = 0;
  std::size_t element_bytes_ = 0;
};

/// True if `rank` cannot finish the call before every core of the team has begun it.
constexpr bool hears_from_all(const Problem& problem, int rank) {
  if (has_counts(problem.op) || is_scan(problem.op)) return false;
  return !is_rooted(problem.op) ||
         (rank == problem.root && only_at_root(operation(problem.op).out));
}

/// True for an alltoall in place, where each block that arrives replaces one that must leave first.
inline bool is_swap(const Problem& problem, const Buffers& buffers) {
  return problem.op == Op::alltoall && buffers.input == buffers.output;
}

/// True if two ranges of memory have a byte in common.
inline bool overlap(const std::byte* first, std::size_t first_bytes, const std::byte* second,
                    std::size_t second_bytes) {
  const auto a = reinterpret_cast<std::uintptr_t>(first);
  const auto b = reinterpret_cast<std::uintptr_t>(second);
  return a < b ? b - a < first_bytes && second_bytes > 0 : a - b < second_bytes && first_bytes > 0;
}

}  // namespace tilecast::collectives
