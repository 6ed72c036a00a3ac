// A datatype is a tree. Each node repeats a list of blocks at a stride, and each block is some
// consecutive instances of an older datatype. So its memory does not grow with its counts.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/mpi/objects/named.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::mpi {

/// The number of the runtime's built-in operators, which index a datatype's `kernels`.
inline constexpr std::size_t builtin_operators = 12;

struct Datatype : Named {
  static constexpr Kind own_kind = Kind::datatype;

  struct Block {
    MPI_Aint displacement;
    MPI_Count count;
    Ref<Datatype> type;
  };
  /// The arguments that it was made from.
  struct Contents {
    int combiner = MPI_COMBINER_NAMED;
    std::vector<int> integers = {};
    std::vector<MPI_Aint> addresses = {};
    std::vector<Ref<Datatype>> types = {};
  };

  Datatype() : Named(own_kind) {}

  /// True if so many instances are one run of bytes, in the order in which they are sent.
  [[nodiscard]] bool is_contiguous(MPI_Count count) const {
    return dense && (extent == size || count <= 1 || size == 0);
  }

  MPI_Count size = 0;
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  MPI_Aint true_lower_bound = 0;
  MPI_Aint true_extent = 0;
  bool dense = true;  ///< One instance is contiguous.
  bool committed = false;
  /// For reports: the name of `basic`. Empty for MPI_BYTE and MPI_PACKED, which match any type.
  const char* label = "";
  /// The one basic type that it is made of, or null.
  const Datatype* basic = nullptr;
  /// The same, but a pair such as MPI_DOUBLE_INT counts as one type.
  Datatype* element = nullptr;
  MPI_Count basic_count = 0;
  MPI_Aint alignment = 1;

  MPI_Count repeats = 1;
  MPI_Aint stride = 0;
  std::vector<Block> blocks;  ///< Only those that hold data. A basic type has none.
  Contents contents;

  // Of a predefined type.
  bool floating = false;
  std::array<mpb::Combiner::Kernel, builtin_operators> kernels{};
};

/// The label of a type that has several basic types.
inline constexpr const char* mixed_label = "mixed";

Ref<Datatype> make_datatype(std::vector<Datatype::Block> blocks, MPI_Count repeats = 1,
                            MPI_Aint stride = 0);
/// Pads the extent as a C compiler pads a struct.
void pad_to_alignment(Datatype& type);

/// Arithmetic on sizes and addresses, which fails if it overflows.
MPI_Aint product(MPI_Aint one, MPI_Aint other);
MPI_Aint sum(MPI_Aint one, MPI_Aint other);

/// By the handle's distance from MPI_DATATYPE_NULL. They are null until they are made.
[[gnu::visibility("hidden")]] extern std::span<Datatype*> predefined_datatypes;
/// Each is made at its first use, since all together take 30 KiB. Threads get them all at once.
void prepare_predefined_datatypes(bool for_threads);
/// Null unless the handle is a predefined one.
Datatype* make_predefined_datatype(MPI_Datatype handle);

/// A derived type, or a predefined one that has not been made yet.
Datatype& other_datatype_of(MPI_Datatype handle);

inline Datatype& datatype_of(MPI_Datatype handle) {
  const std::uintptr_t index = number_of(handle) - number_of(MPI_DATATYPE_NULL);
  if (index < predefined_datatypes.size() && predefined_datatypes[index] != nullptr) {
    return *predefined_datatypes[index];
  }
  return other_datatype_of(handle);
}

}  // namespace tilecast::mpi
