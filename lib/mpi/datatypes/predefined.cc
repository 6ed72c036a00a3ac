// The predefined datatypes, and the operators that apply to each. Fortran's types have the sizes
// that they have by default in gfortran.
#include <cstring>
#include <optional>

#include "lib/mpi/datatypes/datatype.hpp"
#include "tilecast/operators.hpp"

namespace tilecast::mpi {
namespace {

using detail::Builtin;
using detail::Scalar;

static_assert(static_cast<std::size_t>(Builtin::max_loc) + 1 == builtin_operators);

constexpr unsigned bits(Builtin first, Builtin last) {
  return (2U << static_cast<unsigned>(last)) - (1U << static_cast<unsigned>(first));
}

// Sets of operators.
constexpr unsigned none = 0;
constexpr unsigned complex = bits(Builtin::sum, Builtin::prod);
constexpr unsigned real = bits(Builtin::sum, Builtin::max);
constexpr unsigned bitwise = bits(Builtin::bit_and, Builtin::bit_xor);
constexpr unsigned logical = bits(Builtin::logical_and, Builtin::logical_xor);
constexpr unsigned integer = real | bitwise | logical;
constexpr unsigned located = bits(Builtin::min_loc, Builtin::max_loc);

struct Representation {
  MPI_Aint size;
  MPI_Aint alignment;
  Scalar scalar;
};

template <class T>
constexpr Representation as = {sizeof(T), alignof(T), detail::scalar_of<T>()};
constexpr Representation complex8 = {8, 4, Scalar::complex_float};
constexpr Representation complex16 = {16, 8, Scalar::complex_double};
constexpr Representation long_complex = {2 * sizeof(long double), alignof(long double),
                                         Scalar::complex_long_double};
/// For a type that the runtime cannot combine.
constexpr Representation opaque(MPI_Aint size, MPI_Aint alignment) {
  return {size, alignment, Scalar::uint8};
}

struct Basic {
  MPI_Datatype handle;
  const char* name;
  Representation representation;
  unsigned operators;
};

struct Pair {
  MPI_Datatype handle;
  const char* name;
  MPI_Datatype value;
  MPI_Datatype index;
  std::optional<Scalar> scalar;  ///< Of the value, if the index is an int.
};

void install(Datatype& type, MPI_Datatype handle, const char* name) {
  type.predefine(handle);
  type.name = name;
  type.committed = true;
  type.element = &type;
  predefined_datatypes[number_of(handle) - number_of(MPI_DATATYPE_NULL)] = &type;
}

void take_kernels(Datatype& type, Scalar scalar, unsigned operators) {
  type.floating = scalar >= Scalar::float32;
  for (std::size_t index = 0; index < builtin_operators; ++index) {
    if ((operators >> index & 1U) == 0) continue;
    type.kernels.at(index) = detail::builtin_kernel(static_cast<Builtin>(index), scalar);
  }
}

void make(const Basic& basic) {
  Datatype& type = *new Datatype;
  install(type, basic.handle, basic.name);
  type.size = type.extent = type.true_extent = basic.representation.size;
  type.alignment = basic.representation.alignment;
  type.basic = &type;
  type.basic_count = 1;
  if (basic.handle != MPI_BYTE && basic.handle != MPI_PACKED) type.label = basic.name;
  take_kernels(type, basic.representation.scalar, basic.operators);
}

/// For Fortran's pairs, whose index is a real number too.
template <class T, bool lowest>
void combine_real_pairs(std::byte* out, const std::byte* left, const std::byte* right,
                        std::size_t count, const void* /*context*/) {
  std::array<T, 2> one{};
  std::array<T, 2> other{};
  for (std::size_t at = 0; at < count * sizeof one; at += sizeof one) {
    std::memcpy(one.data(), left + at, sizeof one);
    std::memcpy(other.data(), right + at, sizeof other);
    const bool wins = one[0] == other[0] ? one[1] < other[1] : (one[0] < other[0]) == lowest;
    std::memcpy(out + at, (wins ? one : other).data(), sizeof one);
  }
}

template <class T>
void take_real_pair_kernels(Datatype& type) {
  type.floating = true;
  type.kernels[static_cast<std::size_t>(Builtin::min_loc)] = combine_real_pairs<T, true>;
  type.kernels[static_cast<std::size_t>(Builtin::max_loc)] = combine_real_pairs<T, false>;
}

void make(const Pair& pair) {
  Datatype& value = datatype_of(pair.value);
  Datatype& index = datatype_of(pair.index);
  const Ref<Datatype> type =
      make_datatype({{0, 1, &value}, {std::max(value.extent, index.alignment), 1, &index}});
  pad_to_alignment(*type);
  install(*type, pair.handle, pair.name);
  if (pair.scalar) take_kernels(*type, *pair.scalar, located);
  if (pair.handle == MPI_2REAL) take_real_pair_kernels<float>(*type);
  if (pair.handle == MPI_2DOUBLE_PRECISION) take_real_pair_kernels<double>(*type);
}

}  // namespace

constinit std::span<Datatype*> predefined_datatypes;

#define NAMED(HANDLE) HANDLE, #HANDLE

Datatype* make_predefined_datatype(MPI_Datatype handle) {
  // Arrays, because an initializer list would lie among the library's variables.
  // NOLINTBEGIN(modernize-avoid-c-arrays)
  static const Basic basics[] = {
      {NAMED(MPI_CHAR), as<char>, integer},
      {NAMED(MPI_SIGNED_CHAR), as<signed char>, integer},
      {NAMED(MPI_UNSIGNED_CHAR), as<unsigned char>, integer},
      {NAMED(MPI_WCHAR), opaque(sizeof(wchar_t), alignof(wchar_t)), none},
      {NAMED(MPI_SHORT), as<short>, integer},
      {NAMED(MPI_INT), as<int>, integer},
      {NAMED(MPI_LONG), as<long>, integer},
      {NAMED(MPI_LONG_LONG_INT), as<long long>, integer},
      {NAMED(MPI_UNSIGNED_SHORT), as<unsigned short>, integer},
      {NAMED(MPI_UNSIGNED), as<unsigned>, integer},
      {NAMED(MPI_UNSIGNED_LONG), as<unsigned long>, integer},
      {NAMED(MPI_UNSIGNED_LONG_LONG), as<unsigned long long>, integer},
      {NAMED(MPI_INT8_T), as<std::int8_t>, integer},
      {NAMED(MPI_INT16_T), as<std::int16_t>, integer},
      {NAMED(MPI_INT32_T), as<std::int32_t>, integer},
      {NAMED(MPI_INT64_T), as<std::int64_t>, integer},
      {NAMED(MPI_UINT8_T), as<std::uint8_t>, integer},
      {NAMED(MPI_UINT16_T), as<std::uint16_t>, integer},
      {NAMED(MPI_UINT32_T), as<std::uint32_t>, integer},
      {NAMED(MPI_UINT64_T), as<std::uint64_t>, integer},
      {NAMED(MPI_AINT), as<MPI_Aint>, integer},
      {NAMED(MPI_COUNT), as<MPI_Count>, integer},
      {NAMED(MPI_OFFSET), as<MPI_Offset>, integer},
      {NAMED(MPI_FLOAT), as<float>, real},
      {NAMED(MPI_DOUBLE), as<double>, real},
      {NAMED(MPI_LONG_DOUBLE), as<long double>, real},
      {NAMED(MPI_C_COMPLEX), complex8, complex},
      {NAMED(MPI_C_DOUBLE_COMPLEX), complex16, complex},
      {NAMED(MPI_C_LONG_DOUBLE_COMPLEX), long_complex, complex},
      {NAMED(MPI_C_BOOL), as<std::uint8_t>, logical},
      {NAMED(MPI_BYTE), as<std::uint8_t>, bitwise},
      {NAMED(MPI_PACKED), as<std::uint8_t>, none},

      {NAMED(MPI_CXX_FLOAT_COMPLEX), complex8, complex},
      {NAMED(MPI_CXX_DOUBLE_COMPLEX), complex16, complex},
      {NAMED(MPI_CXX_LONG_DOUBLE_COMPLEX), long_complex, complex},
      {NAMED(MPI_CXX_BOOL), as<std::uint8_t>, logical},

      {NAMED(MPI_CHARACTER), as<char>, integer},
      {NAMED(MPI_INTEGER), as<std::int32_t>, integer},
      {NAMED(MPI_INTEGER1), as<std::int8_t>, integer},
      {NAMED(MPI_INTEGER2), as<std::int16_t>, integer},
      {NAMED(MPI_INTEGER4), as<std::int32_t>, integer},
      {NAMED(MPI_INTEGER8), as<std::int64_t>, integer},
      {NAMED(MPI_INTEGER16), opaque(16, 16), none},
      {NAMED(MPI_LOGICAL), as<std::int32_t>, logical},
      {NAMED(MPI_LOGICAL1), as<std::int8_t>, logical},
      {NAMED(MPI_LOGICAL2), as<std::int16_t>, logical},
      {NAMED(MPI_LOGICAL4), as<std::int32_t>, logical},
      {NAMED(MPI_LOGICAL8), as<std::int64_t>, logical},
      {NAMED(MPI_LOGICAL16), opaque(16, 16), none},
      {NAMED(MPI_REAL), as<float>, real},
      {NAMED(MPI_DOUBLE_PRECISION), as<double>, real},
      {NAMED(MPI_REAL2), opaque(2, 2), none},
      {NAMED(MPI_REAL4), as<float>, real},
      {NAMED(MPI_REAL8), as<double>, real},
      {NAMED(MPI_REAL16), opaque(16, 16), none},
      {NAMED(MPI_COMPLEX), complex8, complex},
      {NAMED(MPI_DOUBLE_COMPLEX), complex16, complex},
      {NAMED(MPI_COMPLEX4), opaque(4, 2), none},
      {NAMED(MPI_COMPLEX8), complex8, complex},
      {NAMED(MPI_COMPLEX16), complex16, complex},
      {NAMED(MPI_COMPLEX32), opaque(32, 16), none},
  };
  static const Pair pairs[] = {
      {NAMED(MPI_SHORT_INT), MPI_SHORT, MPI_INT, as<short>.scalar},
      {NAMED(MPI_2INT), MPI_INT, MPI_INT, as<int>.scalar},
      {NAMED(MPI_LONG_INT), MPI_LONG, MPI_INT, as<long>.scalar},
      {NAMED(MPI_FLOAT_INT), MPI_FLOAT, MPI_INT, Scalar::float32},
      {NAMED(MPI_DOUBLE_INT), MPI_DOUBLE, MPI_INT, Scalar::float64},
      {NAMED(MPI_LONG_DOUBLE_INT), MPI_LONG_DOUBLE, MPI_INT, Scalar::long_double},
      {NAMED(MPI_2INTEGER), MPI_INTEGER, MPI_INTEGER, Scalar::int32},
      {NAMED(MPI_2REAL), MPI_REAL, MPI_REAL, std::nullopt},
      {NAMED(MPI_2DOUBLE_PRECISION), MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, std::nullopt},
  };
  // NOLINTEND(modernize-avoid-c-arrays)
  const std::uintptr_t index = number_of(handle) - number_of(MPI_DATATYPE_NULL);
  if (index >= predefined_datatypes.size()) return nullptr;
  Datatype* const& made = predefined_datatypes[index];
  if (made != nullptr) return made;
  for (const Basic& basic : basics) {
    if (basic.handle == handle) make(basic);
  }
  for (const Pair& pair : pairs) {
    if (pair.handle == handle) make(pair);
  }
  return made;
}

void prepare_predefined_datatypes(bool for_threads) {
  // On the heap, because the library's variables may be swapped whenever another core runs.
  predefined_datatypes = *new std::array<Datatype*, 256>();
  for (std::size_t index = 0; for_threads && index < predefined_datatypes.size(); ++index) {
    make_predefined_datatype(reinterpret_cast<MPI_Datatype>(number_of(MPI_DATATYPE_NULL) + index));
  }
}

}  // namespace tilecast::mpi
