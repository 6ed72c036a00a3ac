#include "collectives/verifier/memory.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "collectives/schedule/block_text.hpp"
#include "collectives/verifier/fault.hpp"

namespace tilecast::collectives::verifier {
namespace {

std::string_view name(Buffer buffer) {
  if (buffer == Buffer::scratch) return "scratch space";
  return buffer == Buffer::input ? "input" : "output";
}

/// The input and the output of a call in place. A buffer that a rank does not have is empty.
std::array<ByteRange, 2> in_place_buffers(const Problem& problem, int rank) {
  const ByteRange own = block_of(problem, rank);
  const auto has = [&](Side side) { return rank == problem.root || !only_at_root(side); };
  const auto range = [&](Side side, Side other, std::span<const std::size_t> offsets) {
    if (!has(side)) return ByteRange{};
    if (has_all_blocks(side))
      return offsets.empty() ? all_blocks(problem) : ByteRange{0, offsets.back()};
    return has_all_blocks(other) && has(other) ? own : own.at(0);
  };
  const Operation& op = operation(problem.op);
  const auto out_offsets = problem.op == Op::alltoallv ? problem.output_offsets : problem.offsets;
  return {problem.op == Op::broadcast ? ByteRange{} : range(op.in, op.out, problem.offsets),
          range(op.out, op.in, out_offsets)};
}

}  // namespace

SymbolicMemory::SymbolicMemory(const Problem& problem, int rank, std::size_t scratch_bytes,
                               bool in_place)
    : element_bytes_(problem.element_bytes),
      output_is_read_only_((problem.op == Op::broadcast && rank == problem.root) ||
                           (problem.op == Op::exclusive_scan && rank == 0)) {
  auto [input, output] = in_place_buffers(problem, rank);
  if (!in_place) {
    input.offset = 0;
    output.offset = input.bytes;
  }
  const std::size_t end = std::max(input.offset + input.bytes, output.offset + output.bytes);
  buffers_ = {input, output, ByteRange{end, scratch_bytes}};
  values_.resize((end + scratch_bytes) / element_bytes_);

  const ByteRange source = problem.op == Op::broadcast && rank == problem.root ? output : input;
  for (std::uint32_t element = 0; element < source.bytes / element_bytes_; ++element) {
    values_[source.offset / element_bytes_ + element] = {static_cast<Expression>(rank), element};
  }
}

std::size_t SymbolicMemory::address(const Block& block) const {
  const ByteRange& home = buffer(block.buffer);
  if (block.bytes > home.bytes || block.offset > home.bytes - block.bytes) {
    fail(base::Text(block_text(block), " lies outside the ", name(block.buffer)));
  }
  if (block.offset % element_bytes_ != 0 || block.bytes % element_bytes_ != 0) {
    fail(base::Text(block_text(block), " cuts an element"));
  }
  return home.offset + block.offset;
}

std::span<const Symbol> SymbolicMemory::peek(const Block& block) const {
  return std::span(values_).subspan(address(block) / element_bytes_, block.bytes / element_bytes_);
}

std::span<const Symbol> SymbolicMemory::read(const Block& block) const {
  const std::span<const Symbol> values = peek(block);
  const auto gap = std::ranges::find(values, Symbol::undefined, &Symbol::expression);
  if (gap == values.end()) return values;
  const auto end = std::find_if(gap, values.end(),
                                [](Symbol value) { return value.expression != Symbol::undefined; });
  const Block empty{block.buffer,
                    block.offset + static_cast<std::size_t>(gap - values.begin()) * element_bytes_,
                    static_cast<std::size_t>(end - gap) * element_bytes_};
  fail(base::Text("nothing has been stored in ", block_text(empty)));
}

std::span<Symbol> SymbolicMemory::write(const Block& block) {
  require(block.buffer != Buffer::input, "it writes the input");
  require(block.buffer != Buffer::output || !output_is_read_only_,
          "it writes an output that this rank must leave alone");
  return std::span(values_).subspan(address(block) / element_bytes_, block.bytes / element_bytes_);
}

}  // namespace tilecast::collectives::verifier
