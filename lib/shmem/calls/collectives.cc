#include "lib/shmem/calls/collectives.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "collectives/schedule/task.hpp"
#include "lib/runtime/team_ids.hpp"

namespace tilecast::shmem {
namespace {

/// A reduction of up to so many bytes is copied to its dest and runs in place, which the replay
/// cache serves faster.
constexpr std::size_t longest_copied = 256;

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

ConstBytes source_of(const Block& block, std::size_t bytes) {
  return {static_cast<const std::byte*>(block.source), bytes};
}
Bytes dest_of(const Block& block, std::size_t bytes) {
  return {static_cast<std::byte*>(block.dest), bytes};
}

std::size_t size_of(const lib::TeamState& team) {
  return static_cast<std::size_t>(team.group.size);
}

/// What the members must agree on. `bytes` may have wrapped, until the call has checked its count.
struct Agreed {
  std::size_t bytes = 0;
  int root = -1;
  const char* type = "";
  const char* op = "";
  const void* dest = nullptr;
  Strides strides = {1, 1};
};

mpb::Call call_of(Site site, const lib::TeamState& team, const Agreed& agreed) {
  const bool has_root = agreed.root >= 0 && agreed.root < team.group.size;
  mpb::Call call = entry::call_at(site, team, mpb::CallKind::collective,
                                  has_root ? team.group.core(agreed.root) : -1);
  call.bytes = agreed.bytes;
  call.type = agreed.type;
  call.op = agreed.op;
  if (process.checked && agreed.bytes > 0) {
    const std::array strides{static_cast<int>(agreed.strides.dest),
                             static_cast<int>(agreed.strides.source)};
    call.counts = lib::derive_id(twin_of(agreed.dest, 1, 0).offset, strides);
  }
  return call;
}

class CollectiveCall : public Entry {
 public:
  CollectiveCall(Site site, lib::TeamState& team, const Agreed& agreed)
      : Entry(*team.backend, [&] { return call_of(site, team, agreed); }), team_(team) {}

  /// Any memory would do, but the standard asks for symmetric memory.
  void require_buffer(ConstBytes buffer) const {
    if (buffer.empty()) return;
    if (buffer.data() == nullptr || (process.checked && !twin_of(buffer.data(), buffer.size(), 0) &&
                                     !is_constant(buffer.data(), buffer.size()))) {
      report_not_symmetric(*this, buffer.data(), buffer.size());
    }
  }

  void run(collectives::Problem problem, ConstBytes input, Bytes output,
           const mpb::Combiner& combiner = {}) {
    problem.group = &team_.group;
    note_source(input);
    perform(team_, {.problem = problem,
                    .input = input.data(),
                    .output = output.data(),
                    .combiner = combiner,
                    .reads = input,
                    .writes = output});
  }

  /// The runtime's calls take an input that is this PE's part of the output, or lies apart from it.
  ConstBytes apart(ConstBytes input, ConstBytes output, std::size_t in_place_at) {
    if (input.data() == output.data() + in_place_at ||
        !collectives::overlap(input.data(), input.size(), output.data(), output.size())) {
      return input;
    }
    const Bytes copy = copy_.make<std::byte>(input.size());
    std::ranges::copy(input, copy.begin());
    return copy;
  }

 private:
  lib::TeamState& team_;
  Temporary copy_;
};

/// An emulated chip charges nothing for that copy, so only a native reduction makes it.
bool is_native() { return process.backend->chip().capabilities.coherent; }

/// The fast path for a call in place. False if it has done nothing.
bool replay(Site site, lib::TeamState& team, const Agreed& agreed, collectives::Signature signature,
            void* data, const mpb::Combiner& combiner = {}) {
  if (configuration::small || entry::threads.multiple || process.checked) return false;
  const entry::Exclusive exclusive;
  return team.backend->collectives().replay(team, call_of(site, team, agreed), signature,
                                            {static_cast<std::byte*>(data), agreed.bytes}, combiner,
                                            {});
}

collectives::Signature signature_of(Op op, int root = 0) {
  return {op, root, 1, mpb::Arithmetic::integer, collectives::Order::any};
}

}  // namespace

void sync(Site site, lib::TeamState& team) {
  if (replay(site, team, {}, signature_of(Op::barrier), nullptr)) return;
  CollectiveCall(site, team, {}).perform(team, barrier_on(team));
}

void barrier(Site site, lib::TeamState& team) {
  // The runtime's barrier completes this PE's puts, so only the checker needs to hear of that.
  if (process.checked) quiet(site, SHMEM_CTX_DEFAULT, CallPart::extra);
  sync(site, team);
}

void broadcast(Site site, lib::TeamState& team, const Block& block, int root, RootDest root_dest) {
  const Agreed agreed{.bytes = block.count * block.each,
                      .root = root,
                      .dest = root_dest == RootDest::written ? block.dest : nullptr};
  const bool is_root = team.rank == root;
  void* const data = is_root ? const_cast<void*>(block.source) : block.dest;
  if (block.count > UINT32_MAX || data == nullptr ||
      !replay(site, team, agreed, signature_of(Op::broadcast, root), data)) {
    CollectiveCall call(site, team, agreed);
    if (call.call().peer < 0)
      team.backend->fail("the root ", root, " is outside the team's PEs, 0 to ",
                         team.group.size - 1);
    const Bytes buffer(static_cast<std::byte*>(data), bytes_of(block.count, block.each));
    call.require_buffer(buffer);
    if (root_dest == RootDest::written) call.require_buffer(dest_of(block, buffer.size()));
    if (is_root) note_source(buffer);
    call.perform(team, {.problem = {.op = Op::broadcast,
                                    .group = &team.group,
                                    .root = root,
                                    .bytes = buffer.size()},
                        .input = buffer.data(),
                        .output = buffer.data(),
                        .reads = buffer,
                        .writes = is_root ? Bytes() : buffer});
  }
  if (is_root && root_dest == RootDest::written && agreed.bytes > 0)
    std::memmove(block.dest, block.source, agreed.bytes);
}

void exchange(Site site, lib::TeamState& team, Op op, const Block& block) {
  CollectiveCall call(site, team, {.bytes = block.count * block.each, .dest = block.dest});
  const std::size_t bytes = bytes_of(block.count, block.each);
  const Bytes output = dest_of(block, bytes_of(size_of(team), bytes));
  const ConstBytes input = source_of(block, op == Op::alltoall ? output.size() : bytes);
  call.require_buffer(input);
  call.require_buffer(output);
  const std::size_t own = op == Op::alltoall ? 0 : static_cast<std::size_t>(team.rank) * bytes;
  call.run({.op = op, .bytes = bytes}, call.apart(input, output, own), output);
}

void collect(Site site, lib::TeamState& team, const Block& block) {
  CollectiveCall call(site, team, {});
  const std::size_t bytes = bytes_of(block.count, block.each);
  Temporary memory;
  const std::span offsets = memory.make<std::size_t>(size_of(team) + 1);
  offsets[0] = 0;
  call.run({.op = Op::allgather, .bytes = sizeof bytes}, std::as_bytes(std::span(&bytes, 1)),
           std::as_writable_bytes(offsets.subspan(1)));
  const std::size_t longest = std::ranges::max(offsets);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const ConstBytes input = source_of(block, bytes);
  const Bytes output = dest_of(block, offsets.back());
  call.require_buffer(input);
  call.require_buffer(output);
  call.run({.op = Op::allgatherv, .bytes = longest, .offsets = offsets},
           call.apart(input, output, offsets[static_cast<std::size_t>(team.rank)]), output);
}

void alltoall_strided(Site site, lib::TeamState& team, const Block& block, const Strides& strides) {
  if (strides.dest == 1 && strides.source == 1) return exchange(site, team, Op::alltoall, block);
  CollectiveCall call(site, team,
                      {.bytes = block.count * block.each, .dest = block.dest, .strides = strides});
  const std::size_t count = bytes_of(size_of(team), block.count);
  const ConstBytes input = source_of(block, reach_of(count, 1, strides.source, block.each));
  const Bytes output = dest_of(block, reach_of(count, 1, strides.dest, block.each));
  call.require_buffer(input);
  call.require_buffer(output);
  Temporary memory;
  const Bytes both = memory.make<std::byte>(2 * count * block.each);
  const Bytes sent = both.first(both.size() / 2);
  const Bytes received = both.last(sent.size());
  for (std::size_t at = 0; at < sent.size(); at += block.each) {
    std::memcpy(&sent[at], &input[at * static_cast<std::size_t>(strides.source)], block.each);
  }
  call.run({.op = Op::alltoall, .bytes = block.count * block.each}, sent, received);
  for (std::size_t at = 0; at < sent.size(); at += block.each) {
    std::memcpy(&output[at * static_cast<std::size_t>(strides.dest)], &received[at], block.each);
  }
}

void reduce(Site site, lib::TeamState& team, const Block& block, const Reduction& reduction) {
  const mpb::Combiner combiner{.kernel = reduction.kernel,
                               .element_bytes = block.each,
                               .arithmetic = reduction.scalar >= detail::Scalar::float32
                                                 ? mpb::Arithmetic::floating
                                                 : mpb::Arithmetic::integer};
  const Agreed agreed{.bytes = block.count * block.each,
                      .type = detail::scalar_names[static_cast<std::size_t>(reduction.scalar)],
                      .op = reduction.name,
                      .dest = block.dest};
  Block operands = block;
  if (reduction.op == Op::allreduce && block.count <= longest_copied / block.each &&
      block.count > 0 && block.dest != nullptr && block.source != nullptr && is_native()) {
    operands.source = std::memmove(block.dest, block.source, agreed.bytes);
    const collectives::Signature signature(Op::allreduce, 0, block.each, combiner.arithmetic,
                                           collectives::Order::any);
    if (replay(site, team, agreed, signature, block.dest, combiner)) return;
  }

  CollectiveCall call(site, team, agreed);
  const std::size_t bytes = bytes_of(block.count, block.each);
  const Bytes output = dest_of(operands, bytes);
  call.require_buffer(source_of(operands, bytes));
  call.require_buffer(output);
  call.run({.op = reduction.op,
            .bytes = bytes,
            .element_bytes = block.each,
            .arithmetic = combiner.arithmetic},
           call.apart(source_of(operands, bytes), output, 0), output, combiner);
  if (reduction.op == Op::exclusive_scan && team.rank == 0) std::ranges::fill(output, std::byte{0});
}

}  // namespace tilecast::shmem
