// In scatterv and gatherv the root alone may know the counts, and in alltoallv each core knows only
// its own. But all must plan for the same longest block, and a count that differs from the other
// end's would garble data. So a short collective goes first, with a header for each block.
#pragma once

#include <cstddef>
#include <span>

#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

class BlockHeaders {
 public:
  static constexpr bool needed_by(collectives::Op op) {
    return collectives::has_counts(op) && op != collectives::Op::allgatherv;
  }
  /// The memory that `make` needs. It is aligned as a `std::size_t`.
  static std::size_t bytes_for(const TeamState& team);

  /// `problem` is as far as this core knows it. Other than at the root of a scatterv or gatherv,
  /// only its `bytes` count, which are those of this core's block.
  static BlockHeaders& make(void* memory, TeamState& team, const collectives::Problem& problem,
                            std::size_t element_bytes);

  /// The collective that goes first.
  [[nodiscard]] Invocation exchange() const;
  /// After that: ends the job if counts differ, and else fills in what the problem lacked.
  void complete(collectives::Problem& problem) const;

 private:
  struct Header {
    std::size_t bytes;
    std::size_t longest;  ///< Of all the blocks that the header's sender knows.
    std::size_t start;    ///< In the sender's buffer.
  };

  BlockHeaders(TeamState& team, const collectives::Problem& problem, std::size_t element_bytes);

  TeamState& team_;
  bool rooted_;
  int root_;
  std::size_t element_bytes_;
  std::span<Header> sent_;
  std::span<Header> received_;
  std::span<std::size_t> offsets_;  ///< Of a core that is told them.
};

}  // namespace tilecast::lib
