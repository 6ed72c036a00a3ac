// Checks a collective's arguments, and states it as a problem for the planner.
#include <algorithm>
#include <array>
#include <new>

#include "base/hash/scramble.hpp"
#include "collectives/schedule/task.hpp"
#include "lib/cxx/calls/arguments.hpp"

namespace tilecast::detail {
namespace {

using collectives::has_counts;
using collectives::is_rooted;
using collectives::operation;
using collectives::Side;

std::size_t size_of(const TeamState& team) { return static_cast<std::size_t>(team.group.size); }

/// The elements in one block, judging by a side that every core has.
std::size_t block_count(const TeamState& team, const Collective& call) {
  if (call.own_block_in_place || call.kind == Op::alltoall) return call.out.count / size_of(team);
  return has_all_blocks(operation(call.kind).in) ? call.out.count : call.in.count;
}

/// `bytes` and `peer` are as in the result.
mpb::Call call_of(const TeamState& team, const Collective& call, std::size_t bytes, int peer,
                  Site site) {
  mpb::Call result = lib::call_of(team, mpb::CallKind::collective, operation(call.kind).call, site);
  result.peer = peer;
  result.bytes = bytes;
  result.type = call.type.name;
  result.op = call.op.name;
  return result;
}

mpb::Call call_of(const TeamState& team, const Collective& call, Site site) {
  mpb::Call result =
      call_of(team, call, has_counts(call.kind) ? 0 : block_count(team, call) * call.type.bytes,
              is_rooted(call.kind) ? lib::core_or_none(team, call.root) : -1, site);
  if (call.kind == Op::alltoallv) return result;
  for (const std::size_t count : call.counts) {
    result.counts = (result.counts + count) * base::golden_step;
  }
  return result;
}

collectives::Order order_of(const Collective& call, const Options& options) {
  using collectives::Order;
  if (call.op.kernel == nullptr) return Order::any;
  if (options.fixed_order) return Order::fixed;
  return call.op.commutative ? Order::any : Order::by_rank;
}

/// The bytes that a call needs in order to hold the offsets of its blocks.
std::size_t offsets_bytes(const TeamState& team, const Collective& call) {
  return has_counts(call.kind) ? 2 * (size_of(team) + 1) * sizeof(std::size_t) : 0;
}

/// A call whose arguments have been checked.
class CheckedCall {
 public:
  /// `offsets` has `offsets_bytes`, and lasts as long as the call.
  CheckedCall(TeamState& team, const Collective& call, const Options& options, void* offsets)
      : team_(team), call_(call), backend_(*team.backend) {
    collectives::Problem& problem = invocation_.problem;
    problem.op = call.kind;
    problem.group = &team.group;
    invocation_.algorithm = options.algorithm;
    if (call.kind == Op::barrier) return;

    if (is_rooted(call.kind)) lib::require_rank(team, "the root", call.root);
    problem.root = call.root;
    if (has_counts(call.kind)) {
      measure_counts(static_cast<std::size_t*>(offsets));
    } else {
      problem.bytes = lib::bytes_of(team, block_count(team, call), call.type.bytes);
    }
    take_buffers();
    if (call.op.kernel != nullptr) take_operator(options);
  }

  [[nodiscard]] lib::Invocation& invocation() { return invocation_; }
  [[nodiscard]] std::span<const std::byte> reads() const { return reads_; }
  [[nodiscard]] std::span<const std::byte> writes() const {
    return call_.kind == Op::broadcast && team_.rank == call_.root ? writes_.first(0) : writes_;
  }

 private:
  void measure_counts(std::size_t* offsets) {
    collectives::Problem& problem = invocation_.problem;
    problem.offsets = accumulate(call_.counts, offsets);
    if (call_.kind != Op::alltoallv) return;
    problem.output_offsets = accumulate(call_.out_counts, offsets + size_of(team_) + 1);
  }

  std::span<const std::size_t> accumulate(std::span<const std::size_t> counts,
                                          std::size_t* offsets) {
    if (counts.size() != size_of(team_)) {
      backend_.fail("there are ", counts.size(), " counts for a team of ", team_.group.size);
    }
    offsets[0] = 0;
    for (std::size_t rank = 0; rank < counts.size(); ++rank) {
      const std::size_t bytes = lib::bytes_of(team_, counts[rank], call_.type.bytes);
      if (__builtin_add_overflow(offsets[rank], bytes, &offsets[rank + 1])) {
        backend_.fail("the counts add up to more than a size can hold");
      }
      invocation_.problem.bytes = std::max(invocation_.problem.bytes, bytes);
    }
    return {offsets, counts.size() + 1};
  }

  /// Where block `index` begins on a side with these offsets.
  [[nodiscard]] std::size_t start_of(std::size_t index,
                                     std::span<const std::size_t> offsets) const {
    return offsets.empty() ? lib::bytes_of(team_, index, invocation_.problem.bytes)
                           : offsets[index];
  }

  template <class Byte>
  std::span<Byte> check_side(const char* name, Side side, std::span<Byte> given,
                             std::span<const std::size_t> offsets) const {
    if (only_at_root(side) && team_.rank != call_.root) return {};
    const auto rank = static_cast<std::size_t>(team_.rank);
    std::size_t needed = invocation_.problem.bytes;
    if (has_all_blocks(side)) {
      needed = start_of(size_of(team_), offsets);
    } else if (!offsets.empty()) {
      needed = offsets[rank + 1] - offsets[rank];
    }
    if (given.size() != needed) {
      backend_.fail("the ", name, " has ", given.size() / call_.type.bytes, " elements, but needs ",
                    needed / call_.type.bytes,
                    has_all_blocks(side) ? ", a block for each rank" : "");
    }
    return given;
  }

  void take_buffers() {
    const collectives::Problem& problem = invocation_.problem;
    const collectives::Operation& sides = operation(call_.kind);
    const auto rank = static_cast<std::size_t>(team_.rank);
    const std::span<std::byte> out =
        check_side("output", sides.out, lib::bytes_of(team_, call_.out, call_.type.bytes),
                   problem.output_offsets.empty() ? problem.offsets : problem.output_offsets);
    reads_ = call_.own_block_in_place
                 ? out.subspan(rank * problem.bytes, problem.bytes)
                 : check_side("input", sides.in, lib::bytes_of(team_, call_.in, call_.type.bytes),
                              problem.offsets);
    writes_ = out;
    invocation_.input = reads_.data();
    invocation_.output = out.data();

    if (!collectives::overlap(reads_.data(), reads_.size(), out.data(), out.size())) return;
    const auto own = [&](const std::byte* first, Side side) {
      return has_all_blocks(side) ? first + start_of(rank, problem.offsets) : first;
    };
    const bool same_blocks =
        call_.kind != Op::alltoallv ||
        std::equal(problem.offsets.begin(), problem.offsets.end(), problem.output_offsets.begin());
    if (!same_blocks || own(reads_.data(), sides.in) != own(out.data(), sides.out)) {
      backend_.fail("the input and the output overlap, but the call is not in place");
    }
  }

  void take_operator(const Options& options) {
    invocation_.combiner = lib::combiner_of(call_.op);
    collectives::Problem& problem = invocation_.problem;
    problem.element_bytes = call_.type.bytes;
    problem.arithmetic = invocation_.combiner.arithmetic;
    problem.order = order_of(call_, options);
  }

  TeamState& team_;
  const Collective& call_;
  lib::Backend& backend_;
  lib::Invocation invocation_;
  std::span<const std::byte> reads_;
  std::span<const std::byte> writes_;
};

/// In an alltoallv each core knows only its own counts. They are compared with the other ends',
/// since a mismatch would garble data, and the schedule needs the longest of all.
void agree_on_counts(TeamState& team, const Collective& call, lib::Invocation& invocation) {
  const std::size_t size = size_of(team);
  lib::Backend& backend = *team.backend;
  auto* sent = static_cast<std::size_t*>(lib::reserve_private(backend, size * sizeof(size)));
  backend.collectives().perform(
      team, {.problem = {.op = Op::alltoall, .group = &team.group, .bytes = sizeof size},
             .input = reinterpret_cast<const std::byte*>(call.counts.data()),
             .output = reinterpret_cast<std::byte*>(sent),
             .algorithm = lib::planners_choice});
  for (std::size_t rank = 0; rank < size; ++rank) {
    if (sent[rank] != call.out_counts[rank]) {
      backend.fail("rank ", rank, " sends ", sent[rank], " elements, but this core expects ",
                   call.out_counts[rank]);
    }
  }
  backend.arena().release(sent);
  invocation.problem.bytes =
      static_cast<std::size_t>(lib::extremes(team, invocation.problem.bytes).most);
}

[[gnu::noinline]] void check_and_perform(TeamState& team, const Collective& call,
                                         const Options& options, Site site) {
  lib::Backend& backend = *team.backend;
  const lib::Observed observed(backend, call_of(team, call, site));
  void* offsets =
      has_counts(call.kind) ? lib::reserve_private(backend, offsets_bytes(team, call)) : nullptr;
  CheckedCall checked(team, call, options, offsets);
  if (call.kind == Op::alltoallv) agree_on_counts(team, call, checked.invocation());
  checked.invocation().reads = checked.reads();
  checked.invocation().writes = checked.writes();
  lib::perform(team, checked.invocation());
  if (offsets != nullptr) backend.arena().release(offsets);
}

/// Natively the checks take as long as moving a cache line. A call in place that the replay cache
/// holds has passed them before.
bool replay(TeamState& team, const Collective& call, const Options& options, Site site) {
  const bool one_buffer = call.kind <= Op::allreduce && call.in.first == call.out.first &&
                          call.in.count == call.out.count;
  std::size_t bytes = 0;
  if (!one_buffer || team.bridge != nullptr || (call.out.first == nullptr && call.out.count > 0) ||
      __builtin_mul_overflow(call.out.count, call.type.bytes, &bytes)) {
    return false;
  }
  const mpb::Combiner combiner = lib::combiner_of(call.op);
  const collectives::Signature signature(call.kind, call.root, combiner.element_bytes,
                                         combiner.arithmetic, order_of(call, options));
  const int peer = is_rooted(call.kind) ? lib::core_or_none(team, call.root) : -1;
  return team.backend->collectives().replay(team, call_of(team, call, bytes, peer, site), signature,
                                            {static_cast<std::byte*>(call.out.first), bytes},
                                            combiner, options.algorithm);
}

}  // namespace

[[gnu::flatten]] void perform(TeamState& team, const Collective& call, const Options& options,
                              Site site) {
  if (!replay(team, call, options, site)) check_and_perform(team, call, options, site);
}

Pending* begin(TeamState& team, const Collective& call, std::size_t op_bytes,
               const Options& options, Site site) {
  lib::Backend& backend = *team.backend;
  const lib::Observed observed(backend, call_of(team, call, site));
  // No collective has both counts and an operator.
  void* owned = lib::reserve_private(backend, offsets_bytes(team, call) + op_bytes);
  CheckedCall checked(team, call, options, owned);
  if (call.op.context != nullptr) {
    checked.invocation().combiner.context = __builtin_memcpy(owned, call.op.context, op_bytes);
  }
  Pending* pending = backend.collectives().begin(team, checked.invocation());
  pending->owned = owned;
  return lib::make_request(pending, observed.call(), checked.reads(), checked.writes());
}

}  // namespace tilecast::detail
