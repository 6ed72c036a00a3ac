// One core's three buffers, laid out as operations.hpp says, with a symbolic value in each element.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "collectives/patterns/blocks.hpp"
#include "collectives/verifier/expressions.hpp"

namespace tilecast::collectives::verifier {

class SymbolicMemory {
 public:
  SymbolicMemory(const Problem& problem, int rank, std::size_t scratch_bytes, bool in_place);

  /// Where a block begins in one address space for all three buffers. It must lie in its buffer.
  [[nodiscard]] std::size_t address(const Block& block) const;

  /// Every element must have a value.
  [[nodiscard]] std::span<const Symbol> read(const Block& block) const;
  /// The block must be the schedule's to write.
  [[nodiscard]] std::span<Symbol> write(const Block& block);

  [[nodiscard]] std::size_t output_bytes() const { return buffer(Buffer::output).bytes; }

 private:
  [[nodiscard]] std::span<const Symbol> peek(const Block& block) const;
  [[nodiscard]] const ByteRange& buffer(Buffer which) const {
    return buffers_[static_cast<std::size_t>(which)];
  }

  std::size_t element_bytes_;
  bool output_is_read_only_;
  std::array<ByteRange, 3> buffers_;
  std::vector<Symbol> values_;
};

}  // namespace tilecast::collectives::verifier
