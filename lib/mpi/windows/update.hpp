// What a one-sided call does to its target's bytes, in a form that can be sent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "lib/mpi/datatypes/reduction.hpp"

namespace tilecast::mpi {

struct Update {
  enum class Kind : std::uint8_t { put, get, accumulate, compare_and_swap, flush };

  Kind kind = Kind::flush;
  bool fetches = false;  ///< The origin gets what the bytes held before.
  // The numbers of two predefined handles, for an accumulate.
  std::uint16_t op = 0;
  std::uint16_t element = 0;

  [[nodiscard]] bool is_atomic() const {
    return kind == Kind::accumulate || kind == Kind::compare_and_swap;
  }

  /// For a target of `bytes`. A compare-and-swap has the new value, and then the expected one.
  [[nodiscard]] std::size_t operand_bytes(std::size_t bytes) const {
    if (kind == Kind::compare_and_swap) return 2 * bytes;
    return kind == Kind::put || (kind == Kind::accumulate && op != number_of(MPI_NO_OP)) ? bytes
                                                                                         : 0;
  }

  /// Both are packed. False if it leaves `target` alone.
  bool apply(const std::byte* operand, std::span<std::byte> target) const {
    const std::size_t bytes = target.size();
    if (operand_bytes(bytes) == 0 || (kind == Kind::compare_and_swap &&
                                      std::memcmp(operand + bytes, target.data(), bytes) != 0)) {
      return false;
    }
    if (kind != Kind::accumulate || op == number_of(MPI_REPLACE)) {
      std::memcpy(target.data(), operand, bytes);
    } else {
      Reduction(operation_of(reinterpret_cast<MPI_Op>(op)),
                datatype_of(reinterpret_cast<MPI_Datatype>(element)))
          .apply(operand, target);
    }
    return true;
  }
};

}  // namespace tilecast::mpi
