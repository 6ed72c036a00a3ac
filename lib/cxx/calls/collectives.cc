// Checks a collective's arguments, and states it as a problem for the planner.
#include <algorithm>
#include <numeric>

#include "base/hash/scramble.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/task.hpp"
#include "lib/cxx/calls/arguments.hpp"
#include "lib/runtime/block_headers.hpp"

namespace tilecast::detail {
namespace {

using collectives::ByteRange;
using collectives::is_rooted;
using collectives::operation;
using collectives::Side;

/// The small configuration refuses those calls first, and so links none of the code for counts.
constexpr bool uses_counts(Op op) { return !configuration::small && collectives::has_counts(op); }

std::size_t size_of(const TeamState& team) { return static_cast<std::size_t>(team.group.size); }

/// The elements in one block, judging by a side that every core has.
std::size_t block_count(const TeamState& team, const Collective& call) {
  if (call.own_block_in_place || call.kind == Op::alltoall) return call.out.count / size_of(team);
  return has_all_blocks(operation(call.kind).in) ? call.out.count : call.in.count;
}

/// True for a form with counts in which all members pass the same, and so need no headers.
bool shares_counts(const Collective& call) {
  return uses_counts(call.kind) &&
         (call.kind == Op::allgatherv || (is_rooted(call.kind) && !call.layout->blocks.displaced));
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
      call_of(team, call, uses_counts(call.kind) ? 0 : block_count(team, call) * call.type.bytes,
              is_rooted(call.kind) ? lib::core_or_none(team, call.root) : -1, site);
  if (!shares_counts(call)) return result;
  // It starts above zero, so that it differs from that of the other forms even if all counts are 0.
  result.counts = 1 + call.layout->blocks.displacements.size();
  for (const std::size_t count : call.layout->blocks.counts) {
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

/// The words that hold the offsets and the starts of one side's blocks.
std::size_t layout_words(const TeamState& team) { return 2 * size_of(team) + 1; }

/// The bytes that a call with counts needs: for the layouts of two sides, and then for its headers.
std::size_t layout_bytes(const TeamState& team, const Collective& call) {
  if (!uses_counts(call.kind)) return 0;
  return 2 * layout_words(team) * sizeof(std::size_t) + lib::BlockHeaders::bytes_for(team);
}

/// A call whose arguments have been checked.
class CheckedCall {
 public:
  /// `layout` has `layout_bytes`, and lasts as long as the call. Not inlined, so that its
  /// variables have left the stack when the collective runs.
  [[gnu::noinline]] CheckedCall(TeamState& team, const Collective& call, const Options& options,
                                void* layout)
      : team_(team), call_(call), backend_(*team.backend) {
    collectives::Problem& problem = invocation_.problem;
    problem.op = call.kind;
    problem.group = &team.group;
    invocation_.algorithm = options.algorithm;
    if (call.kind == Op::barrier) return;

    if (is_rooted(call.kind)) lib::require_rank(team, "the root", call.root);
    problem.root = call.root;
    auto* const words = static_cast<std::size_t*>(layout);
    if (uses_counts(call.kind)) {
      measure_blocks(words);
    } else {
      problem.bytes = lib::bytes_of(team, block_count(team, call), call.type.bytes);
    }
    take_buffers();
    if (call.op.kernel != nullptr) take_operator(options);
    if (!uses_counts(call.kind) || shares_counts(call)) return;
    if (is_leaf()) problem.bytes = reads_.size() + writes_.size();
    headers_ =
        &lib::BlockHeaders::make(words + 2 * layout_words(team), team, problem, call.type.bytes);
  }

  /// Null if the invocation is complete without them.
  [[nodiscard]] lib::BlockHeaders* headers() const { return headers_; }
  [[nodiscard]] lib::Invocation& invocation() { return invocation_; }
  [[nodiscard]] std::span<const std::byte> reads() const { return reads_; }
  [[nodiscard]] std::span<const std::byte> writes() const {
    return call_.kind == Op::broadcast && team_.rank == call_.root ? writes_.first(0) : writes_;
  }

 private:
  /// One side's blocks, as a `Problem` describes them.
  struct SideLayout {
    std::span<const std::size_t> offsets;
    const std::size_t* starts = nullptr;
  };

  [[nodiscard]] bool is_leaf() const { return is_rooted(call_.kind) && team_.rank != call_.root; }

  [[nodiscard]] bool is_alltoallv() const {
    return uses_counts(call_.kind) && call_.kind == Op::alltoallv;
  }

  void measure_blocks(std::size_t* words) {
    collectives::Problem& problem = invocation_.problem;
    if (is_leaf() && call_.layout->blocks.counts.empty()) {
      if (shares_counts(call_)) {
        backend_.fail("this core passes no counts, which only the form with displacements allows");
      }
      const std::size_t count = call_.kind == Op::scatterv ? call_.out.count : call_.in.count;
      problem.bytes = lib::bytes_of(team_, count, call_.type.bytes);
      return;
    }
    const SideLayout first =
        measure(is_leaf() ? Blocks{call_.layout->blocks.counts} : call_.layout->blocks, words);
    problem.offsets = first.offsets;
    problem.starts = first.starts;
    problem.private_layout = call_.kind == Op::allgatherv && first.starts != nullptr;
    if (call_.kind != Op::alltoallv) return;
    const SideLayout second = measure(call_.layout->out_blocks, words + layout_words(team_));
    problem.output_offsets = second.offsets;
    problem.output_starts = second.starts;
  }

  SideLayout measure(const Blocks& blocks, std::size_t* words) {
    const std::size_t size = size_of(team_);
    if (blocks.counts.size() != size) {
      backend_.fail("there are ", blocks.counts.size(), " counts for a team of ", size);
    }
    if (blocks.displaced && blocks.displacements.size() != size) {
      backend_.fail("there are ", blocks.displacements.size(), " displacements for a team of ",
                    size);
    }
    std::size_t* const offsets = words;
    std::size_t* const starts = words + size + 1;
    offsets[0] = 0;
    for (std::size_t rank = 0; rank < size; ++rank) {
      const std::size_t bytes = lib::bytes_of(team_, blocks.counts[rank], call_.type.bytes);
      if (__builtin_add_overflow(offsets[rank], bytes, &offsets[rank + 1])) {
        backend_.fail("the counts add up to more than a size can hold");
      }
      invocation_.problem.bytes = std::max(invocation_.problem.bytes, bytes);
      const bool placed = blocks.displaced && bytes > 0;
      starts[rank] =
          placed ? lib::bytes_of(team_, blocks.displacements[rank], call_.type.bytes) : 0;
    }
    return {{offsets, size + 1}, blocks.displaced ? starts : nullptr};
  }

  [[nodiscard]] ByteRange block(int rank, const SideLayout& layout) const {
    return collectives::block_of(invocation_.problem, rank, layout.offsets, layout.starts);
  }

  void require_within(const char* name, std::size_t bytes, const SideLayout& layout) const {
    const std::size_t each = call_.type.bytes;
    for (int rank = 0; rank < team_.group.size; ++rank) {
      const auto [start, length] = block(rank, layout);
      if (start <= bytes && length <= bytes - start) continue;
      backend_.fail("the block of rank ", rank, " has ", length / each, " elements from element ",
                    start / each, ", but the ", name, " has ", bytes / each);
    }
  }

  void require_disjoint(const SideLayout& layout) const {
    const std::span ranks(
        static_cast<int*>(lib::reserve_private(backend_, size_of(team_) * sizeof(int))),
        size_of(team_));
    std::iota(ranks.begin(), ranks.end(), 0);
    const auto end = std::remove_if(ranks.begin(), ranks.end(),
                                    [&](int rank) { return block(rank, layout).bytes == 0; });
    std::sort(ranks.begin(), end,
              [&](int one, int other) { return layout.starts[one] < layout.starts[other]; });
    const auto clash = std::adjacent_find(ranks.begin(), end, [&](int lower, int upper) {
      return layout.starts[upper] - layout.starts[lower] < block(lower, layout).bytes;
    });
    if (clash != end) {
      backend_.fail("the blocks of ranks ", clash[0], " and ", clash[1], " overlap in the output");
    }
    backend_.arena().release(ranks.data());
  }

  template <class Byte>
  std::span<Byte> check_side(const char* name, Side side, std::span<Byte> given,
                             const SideLayout& layout) const {
    if (only_at_root(side) && team_.rank != call_.root) return {};
    if (uses_counts(call_.kind) && has_all_blocks(side) && layout.starts != nullptr) {
      require_within(name, given.size(), layout);
      if (!std::is_const_v<Byte>) require_disjoint(layout);
      return given;
    }
    std::size_t needed = block(team_.rank, layout).bytes;
    if (has_all_blocks(side)) {
      needed = layout.offsets.empty() ? lib::bytes_of(team_, size_of(team_), needed)
                                      : layout.offsets.back();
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
    const SideLayout in_layout{problem.offsets, problem.starts};
    const SideLayout out_layout =
        is_alltoallv() ? SideLayout{problem.output_offsets, problem.output_starts} : in_layout;
    const std::span<std::byte> out = check_side(
        "output", sides.out, lib::bytes_of(team_, call_.out, call_.type.bytes), out_layout);
    reads_ = call_.own_block_in_place
                 ? out.subspan(block(team_.rank, out_layout).offset, problem.bytes)
                 : check_side("input", sides.in, lib::bytes_of(team_, call_.in, call_.type.bytes),
                              in_layout);
    writes_ = out;
    invocation_.input = reads_.data();
    invocation_.output = out.data();

    if (!collectives::overlap(reads_.data(), reads_.size(), out.data(), out.size())) return;
    const auto own = [&](const std::byte* first, Side side) {
      return has_all_blocks(side) ? first + block(team_.rank, in_layout).offset : first;
    };
    bool in_place = own(reads_.data(), sides.in) == own(out.data(), sides.out);
    for (int rank = 0; is_alltoallv() && rank < team_.group.size; ++rank) {
      const ByteRange leaving = block(rank, in_layout);
      const ByteRange arriving = block(rank, out_layout);
      in_place = in_place && leaving.bytes == arriving.bytes &&
                 (leaving.bytes == 0 || leaving.offset == arriving.offset);
    }
    if (!in_place) backend_.fail("the input and the output overlap, but the call is not in place");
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
  lib::BlockHeaders* headers_ = nullptr;
  std::span<const std::byte> reads_;
  std::span<const std::byte> writes_;
};

[[gnu::noinline]] void check_and_perform(TeamState& team, const Collective& call,
                                         const Options& options, Site site) {
  lib::Backend& backend = *team.backend;
  const lib::Observed observed(backend, call_of(team, call, site));
  if (collectives::has_counts(call.kind)) backend.require_full("calls with counts");
  void* layout =
      uses_counts(call.kind) ? lib::reserve_private(backend, layout_bytes(team, call)) : nullptr;
  CheckedCall checked(team, call, options, layout);
  if (lib::BlockHeaders* headers = uses_counts(call.kind) ? checked.headers() : nullptr) {
    lib::perform(team, headers->exchange());
    lib::perform(team, headers->comparison(checked.invocation().problem));
    headers->complete(checked.invocation().problem);
  }
  checked.invocation().reads = checked.reads();
  checked.invocation().writes = checked.writes();
  lib::perform(team, checked.invocation());
  if (layout != nullptr) backend.arena().release(layout);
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
  if (!configuration::small && replay(team, call, options, site)) return;
  check_and_perform(team, call, options, site);
}

Pending* begin(TeamState& team, const Collective& call, std::size_t op_bytes,
               const Options& options, Site site) {
  lib::Backend& backend = *team.backend;
  const lib::Observed observed(backend, call_of(team, call, site));
  // No collective has both counts and an operator.
  const std::size_t bytes = call.op.context != nullptr ? op_bytes : layout_bytes(team, call);
  void* owned = bytes > 0 ? lib::reserve_private(backend, bytes) : nullptr;
  CheckedCall checked(team, call, options, owned);
  if (call.op.context != nullptr) {
    checked.invocation().combiner.context = __builtin_memcpy(owned, call.op.context, op_bytes);
  }
  Pending* pending =
      checked.headers() != nullptr
          ? backend.collectives().begin(team, checked.invocation(), *checked.headers())
          : backend.collectives().begin(team, checked.invocation());
  pending->owned = owned;
  return lib::make_request(pending, observed.call(), checked.reads(), checked.writes());
}

}  // namespace tilecast::detail
