// A buffer as a call names it. Its *packed* form has its bytes end to end, in the datatype's order.
// That is what travels, so a contiguous buffer needs no copy.
#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/memory/arena.hpp"
#include "lib/mpi/datatypes/datatype.hpp"

namespace tilecast::mpi {

struct Data {
  /// Where the datatype's displacements count from. It is a number, since it may be MPI_BOTTOM, or
  /// an offset in a window.
  MPI_Aint origin = 0;
  MPI_Count count = 0;
  Datatype* type = nullptr;

  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(count * type->size); }
  [[nodiscard]] bool is_contiguous() const { return type->is_contiguous(count); }
  /// It must be contiguous.
  [[nodiscard]] std::span<std::byte> span() const {
    return {reinterpret_cast<std::byte*>(origin + type->true_lower_bound), bytes()};
  }
  /// So many such buffers, one after the other.
  [[nodiscard]] Data times(int copies) const;
};

/// The general case of `data_of`, with all checks. `is_address` is false for a place in a window.
Data checked_data(MPI_Aint origin, MPI_Count count, MPI_Datatype type, bool is_address);

inline Data data_of(const void* buffer, int count, MPI_Datatype type) {
  const auto origin = reinterpret_cast<MPI_Aint>(buffer);
  const std::uintptr_t index = number_of(type) - number_of(MPI_DATATYPE_NULL);
  if (index < predefined_datatypes.size() && predefined_datatypes[index] != nullptr && count >= 0 &&
      number_of(buffer) >= first_address) [[likely]] {
    return {origin, count, predefined_datatypes[index]};
  }
  return checked_data(origin, count, type, /*is_address=*/true);
}

inline Data data_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<MPI_Aint>(bytes.data()), static_cast<MPI_Count>(bytes.size()),
          &datatype_of(MPI_BYTE)};
}

inline int int_or_undefined(MPI_Count count) {
  return count <= INT_MAX ? static_cast<int>(count) : MPI_UNDEFINED;
}

/// Uninitialised bytes of the library's own, aligned for any type.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::size_t size);

  [[nodiscard]] std::byte* data() const { return first_.get(); }
  [[nodiscard]] std::span<std::byte> span() const { return {data(), size_}; }
  explicit operator bool() const { return first_ != nullptr; }

 private:
  struct Release {
    base::Arena* arena;  ///< Null for the heap.
    void operator()(std::byte* first) const;
  };

  std::unique_ptr<std::byte, Release> first_{nullptr, Release{nullptr}};
  std::size_t size_ = 0;
};

void pack(const Data& data, std::byte* to);
Bytes packed(const Data& data);
/// `from` may be shorter than the data.
void unpack(std::span<const std::byte> from, const Data& data);

/// Consecutive bytes, from an address or an offset.
struct Run {
  MPI_Aint first = 0;
  std::size_t bytes = 0;
};

/// The runs that hold the first `bytes` of the packed form, but at most `most` of them.
std::vector<Run> runs_of(const Data& data, std::size_t bytes, std::size_t most = SIZE_MAX);
/// From the lowest byte of the data to the highest.
Run reach_of(const Data& data);

/// The sequence of basic types in some packed bytes.
struct Signature {
  std::uint64_t digest = 0;
  MPI_Count basic_count = 0;
  bool whole = true;     ///< It ends between two basic elements.
  bool untyped = false;  ///< It holds MPI_BYTE or MPI_PACKED, and so matches any other.

  [[nodiscard]] bool matches(const Signature& other) const {
    return untyped || other.untyped || (digest == other.digest && whole && other.whole);
  }
};

/// That of the first `bytes` of as many instances as hold them.
Signature signature_of(const Datatype& type, std::size_t bytes);
/// Such as "4 MPI_INT".
std::string describe(const Data& data);

/// Under --check, the program's buffers that an operation keeps until it is complete.
class HeldBuffers {
 public:
  // All need a `Call`.
  void hold_to_read(const Data& data) { hold(data, false); }
  void hold_to_write(const Data& data) { hold(data, true); }
  void release();

 private:
  void hold(const Data& data, bool writes);

  std::vector<Run> runs_;
};

}  // namespace tilecast::mpi
