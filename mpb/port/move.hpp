// The one way in which data travels: a move reads each line once, may combine it with private
// data, and writes it to private memory, to an address, or to both.
#pragma once

#include <cstddef>
#include <cstdint>

#include "mpb/topology/topology.hpp"

namespace tilecast::mpb {

/// The memories of a core that other cores can reach. Remote memory is a part of its main memory.
enum class Space : std::uint8_t { mpb, remote };

/// A byte in one of some core's spaces. The default is nowhere.
struct Address {
  constexpr Address() = default;
  constexpr Address(int its_core, std::size_t its_offset, Space its_space = Space::mpb)
      : core(its_core), space(its_space), offset(its_offset) {}

  int core = -1;
  Space space = Space::mpb;
  std::size_t offset = 0;

  constexpr explicit operator bool() const { return core >= 0; }
  constexpr Address operator+(std::size_t bytes) const { return {core, offset + bytes, space}; }
  [[nodiscard]] constexpr bool in_mpb() const { return core >= 0 && space == Space::mpb; }
  [[nodiscard]] constexpr bool in_remote_memory() const { return space == Space::remote; }
  friend bool operator==(Address, Address) = default;
};

/// A flag is the first word of a line of its own. The rest of that line may carry a payload.
using FlagValue = std::uint64_t;
inline constexpr std::uint32_t flag_bytes = sizeof(FlagValue);

/// Flags may also share a line, as single bytes. To read or watch such a byte is to read the
/// aligned word that holds it, which this finds.
constexpr Address word_of(Address byte) {
  return {byte.core, byte.offset & ~std::size_t{flag_bytes - 1}, byte.space};
}

/// The first bit of that byte in its word. Every port is little-endian.
constexpr std::uint32_t shift_of(Address byte) {
  return static_cast<std::uint32_t>(byte.offset % flag_bytes) * 8;
}

constexpr std::uint8_t byte_in(FlagValue word, Address byte) {
  return static_cast<std::uint8_t>(word >> shift_of(byte));
}

struct Signal {
  Address flag;
  FlagValue value = 0;
};

enum class Arithmetic : std::uint8_t { integer, floating };

/// An operator on arrays: out[i] = left[i] op right[i]. `out` may be either operand, and no
/// pointer need be aligned.
struct Combiner {
  using Kernel = void (*)(std::byte* out, const std::byte* left, const std::byte* right,
                          std::size_t count, const void* context);
  Kernel kernel = nullptr;
  const void* context = nullptr;
  std::size_t element_bytes = 1;
  Arithmetic arithmetic = Arithmetic::integer;
  bool commutative = true;
};

/// Combines what a move reads with a private operand of the same length.
struct Fold {
  const Combiner* combiner = nullptr;  ///< Null for a plain copy.
  const std::byte* operand = nullptr;
  bool operand_first = true;
};

/// Marks a private side that is a few words of the library's own, such as a header. A core would
/// keep them in registers, so the emulator charges no memory access for them.
enum class Registers : std::uint8_t { none, source, target };

/// Exactly one source and at least one target. Any length and alignment; no byte outside the
/// targets is written. Source and targets do not overlap, except that a fold may work in place.
struct Move {
  const std::byte* from_private = nullptr;
  Address from_address = {};
  std::byte* to_private = nullptr;
  Address to_address = {};
  std::size_t bytes = 0;
  Fold fold = {};
  /// Written after the data, and never visible before it. If `to_address` lies in this flag's line,
  /// both travel as one line, whose other bytes become unspecified.
  Signal then = {};
  Direction hint = Direction::any;
  Registers registers = Registers::none;
};

}  // namespace tilecast::mpb
