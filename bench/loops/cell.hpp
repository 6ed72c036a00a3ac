// One thing to time: an operation at a size. The headers of this folder need nothing of tilecast,
// so that its peers are built from the same loops.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tilecast::bench {

enum class Operation : std::uint8_t {
  put,
  get,
  pingpong,
  barrier,
  broadcast,
  reduce,
  allreduce,
  scatter,
  gather,
  allgather,
  reduce_scatter,
  alltoall,
  scan,
};

/// In the order of `Operation`.
inline constexpr std::array<std::string_view, 13> operation_names = {
    "put",     "get",    "pingpong",  "barrier",        "broadcast", "reduce", "allreduce",
    "scatter", "gather", "allgather", "reduce-scatter", "alltoall",  "scan"};

/// What a reduction sums.
enum class Element : std::uint8_t { float64, int64, int32 };
inline constexpr std::array<std::string_view, 3> element_names = {"float64", "int64", "int32"};

template <class Enum, std::size_t count>
constexpr std::optional<Enum> named(const std::array<std::string_view, count>& names,
                                    std::string_view name) {
  for (std::size_t index = 0; index < count; ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

constexpr std::string_view name_of(Operation op) {
  return operation_names[static_cast<std::size_t>(op)];
}

constexpr bool is_one_sided(Operation op) { return op == Operation::put || op == Operation::get; }
constexpr bool is_collective(Operation op) { return op >= Operation::barrier; }

constexpr bool reduces(Operation op) {
  return op == Operation::reduce || op == Operation::allreduce || op == Operation::reduce_scatter ||
         op == Operation::scan;
}

/// True if the buffer holds a block for each core.
constexpr bool has_blocks(Operation op) {
  return op >= Operation::scatter && op <= Operation::alltoall;
}

/// Calls `function` with a zero of the element's type.
template <class Function>
constexpr decltype(auto) with_type(Element element, Function function) {
  if (element == Element::float64) return function(double{});
  if (element == Element::int64) return function(std::int64_t{});
  return function(std::int32_t{});
}

constexpr std::size_t size_of(Element element) {
  return with_type(element, [](auto zero) { return sizeof zero; });
}

struct Cell {
  Operation op = Operation::barrier;
  std::size_t bytes = 0;  ///< Of each block, or else of the whole vector.
  Element element = Element::float64;
};

}  // namespace tilecast::bench
