// In scatterv and gatherv the root alone may know the counts, and in alltoallv each core knows only
// its own. But all must plan for the same longest block, and a count that differs from the other
// end's would garble data. So a short collective goes first. With a root, it scatters a header for
// each block. In an alltoallv it is an allreduce of the longest block and a checksum of the counts,
// and the headers are exchanged only if that shows a fault, to say where it is.
#pragma once

#include <cstddef>
#include <cstdint>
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
  [[nodiscard]] Invocation exchange();
  /// The one that goes second. It is empty unless counts differ.
  [[nodiscard]] Invocation comparison(const collectives::Problem& problem);
  /// After both: ends the job if counts differ, and else fills in what the problem lacked.
  void complete(collectives::Problem& problem) const;

 private:
  struct Header {
    std::size_t bytes;
    std::size_t longest;  ///< Of all the blocks that the header's sender knows.
    std::size_t start;    ///< In the sender's buffer.
  };

  struct Summary {
    std::uint64_t longest = 0;
    /// A hash of each block that is sent, less that of each block that is expected.
    std::uint64_t checksum = 0;
  };

  BlockHeaders(TeamState& team, const collectives::Problem& problem, std::size_t element_bytes);

  void fill_headers(const collectives::Problem& problem);
  static void combine(std::byte* out, const std::byte* left, const std::byte* right,
                      std::size_t count, const void* context);
  [[nodiscard]] Invocation headers_by(collectives::Op op) const;

  TeamState& team_;
  bool rooted_;
  int root_;
  std::size_t element_bytes_;
  Summary summary_;
  std::span<Header> sent_;
  std::span<Header> received_;
  std::span<std::size_t> offsets_;  ///< Of a core that is told them.
};

}  // namespace tilecast::lib
