#include "lib/runtime/block_headers.hpp"

#include <algorithm>
#include <new>

#include "base/hash/scramble.hpp"
#include "collectives/patterns/blocks.hpp"
#include "lib/runtime/agreement.hpp"

namespace tilecast::lib {

using collectives::Op;
using collectives::to_size;

namespace {

std::uint64_t hash_of(int from, int to, std::size_t bytes) {
  return base::scramble(base::scramble(std::uint64_t{to_size(from)} << 32U | to_size(to)) + bytes);
}

}  // namespace

std::size_t BlockHeaders::bytes_for(const TeamState& team) {
  const std::size_t size = to_size(team.group.size);
  return sizeof(BlockHeaders) + 2 * size * sizeof(Header) + (size + 1) * sizeof(std::size_t);
}

BlockHeaders& BlockHeaders::make(void* memory, TeamState& team, const collectives::Problem& problem,
                                 std::size_t element_bytes) {
  return *new (memory) BlockHeaders(team, problem, element_bytes);
}

BlockHeaders::BlockHeaders(TeamState& team, const collectives::Problem& problem,
                           std::size_t element_bytes)
    : team_(team),
      rooted_(collectives::is_rooted(problem.op)),
      root_(problem.root),
      element_bytes_(element_bytes),
      sent_(reinterpret_cast<Header*>(this + 1), to_size(problem.size())),
      received_(sent_.data() + sent_.size(), sent_.size()),
      offsets_(reinterpret_cast<std::size_t*>(received_.data() + sent_.size()), sent_.size() + 1) {
  if (rooted_) {
    if (team.rank == root_) fill_headers(problem);
    return;
  }
  for (int rank = 0; rank < problem.size(); ++rank) {
    summary_.checksum +=
        hash_of(team.rank, rank, collectives::block_of(problem, rank).bytes) -
        hash_of(rank, team.rank, collectives::output_block_of(problem, rank).bytes);
  }
  summary_.longest = problem.bytes;
}

void BlockHeaders::fill_headers(const collectives::Problem& problem) {
  for (int rank = 0; rank < problem.size(); ++rank) {
    const collectives::ByteRange block = collectives::block_of(problem, rank);
    sent_[to_size(rank)] = {block.bytes, problem.bytes, block.offset};
  }
}

void BlockHeaders::combine(std::byte* out, const std::byte* left, const std::byte* right,
                           std::size_t /*count*/, const void* /*context*/) {
  Summary one;
  Summary other;
  __builtin_memcpy(&one, left, sizeof one);
  __builtin_memcpy(&other, right, sizeof other);
  const Summary both{std::max(one.longest, other.longest), one.checksum + other.checksum};
  __builtin_memcpy(out, &both, sizeof both);
}

Invocation BlockHeaders::exchange() {
  if (rooted_) return headers_by(Op::scatter);
  auto* const summary = reinterpret_cast<std::byte*>(&summary_);
  return {.problem = {.op = Op::allreduce,
                      .group = &team_.group,
                      .bytes = sizeof summary_,
                      .element_bytes = sizeof summary_},
          .input = summary,
          .output = summary,
          .combiner = {.kernel = combine, .element_bytes = sizeof summary_},
          .algorithm = planners_choice};
}

Invocation BlockHeaders::comparison(const collectives::Problem& problem) {
  Invocation all = headers_by(Op::alltoall);
  if (summary_.checksum == 0) {
    all.problem.bytes = 0;
  } else {
    fill_headers(problem);
  }
  return all;
}

Invocation BlockHeaders::headers_by(Op op) const {
  const bool sends = !rooted_ || team_.rank == root_;
  return {.problem = {.op = op, .group = &team_.group, .root = root_, .bytes = sizeof(Header)},
          .input = sends ? reinterpret_cast<const std::byte*>(sent_.data()) : nullptr,
          .output = reinterpret_cast<std::byte*>(received_.data()),
          .algorithm = planners_choice};
}

void BlockHeaders::complete(collectives::Problem& problem) const {
  if (!rooted_) {
    problem.bytes = static_cast<std::size_t>(summary_.longest);
    for (int rank = 0; summary_.checksum != 0 && rank < problem.size(); ++rank) {
      const Header& header = received_[to_size(rank)];
      const std::size_t expected = collectives::output_block_of(problem, rank).bytes;
      if (header.bytes != expected) {
        team_.backend->fail("rank ", rank, " sends ", header.bytes / element_bytes_,
                            " elements, but this core expects ", expected / element_bytes_);
      }
    }
  } else if (team_.rank != root_) {
    const Header& header = received_.front();
    if (header.bytes != problem.bytes) {
      team_.backend->fail("this core's block has ", problem.bytes / element_bytes_,
                          " elements, but the root's count for it is ",
                          header.bytes / element_bytes_);
    }
    const auto after = offsets_.begin() + team_.rank + 1;
    std::fill(offsets_.begin(), after, header.start);
    std::fill(after, offsets_.end(), header.start + header.bytes);
    problem.offsets = offsets_;
    problem.starts = nullptr;
    problem.bytes = header.longest;
  }
  // A member that has queued the call can no longer leave it out, so none may. It moves nothing.
  problem.bytes = std::max<std::size_t>(problem.bytes, 1);
}

}  // namespace tilecast::lib
