// One loop, which the compiler vectorises once for each width, and a table of its instances.
#include "collectives/kernels/kernels.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "collectives/kernels/elements.hpp"

// Bare metal may not save the wide registers, and has nobody to ask.
#if defined(__x86_64__) && __STDC_HOSTED__
#define TILECAST_AVX2 1
#else
#define TILECAST_AVX2 0
#endif

namespace tilecast::kernels {
namespace {

using detail::Kernel;

template <Builtin op, class T>
[[gnu::always_inline]] inline void combine_each(std::byte* out, const std::byte* left,
                                                const std::byte* right, std::size_t count) {
  // `out` is an operand or clear of both, so no iteration depends on another.
#if !defined(__clang__)
#pragma GCC ivdep
#endif
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = i * sizeof(T);
    const T result =
        combine<op>(detail::load_element<T>(left + at), detail::load_element<T>(right + at));
    __builtin_memcpy(out + at, &result, sizeof(T));
  }
}

template <Builtin op, class T>
void baseline(std::byte* out, const std::byte* left, const std::byte* right, std::size_t count,
              const void* /*context*/) {
  combine_each<op, T>(out, left, right, count);
}

#if TILECAST_AVX2
template <Builtin op, class T>
[[gnu::target("avx2")]] void avx2(std::byte* out, const std::byte* left, const std::byte* right,
                                  std::size_t count, const void* /*context*/) {
  combine_each<op, T>(out, left, right, count);
}
#endif

/// By `Width`.
using Widths = std::array<Kernel, 1 + TILECAST_AVX2>;

template <Builtin op, class T>
constexpr Widths vectorised() {
#if TILECAST_AVX2
  return {&baseline<op, T>, &avx2<op, T>};
#else
  return {&baseline<op, T>};
#endif
}

/// Only comparisons need the sign, so signed integers share the other kernels with unsigned ones.
template <Builtin op, class T>
constexpr Widths widths() {
  if constexpr (op >= Builtin::min_loc) {
    Widths unvectorised{};
    unvectorised.fill(&baseline<op, Located<T>>);
    return unvectorised;
  } else if constexpr (!detail::builtin_takes<T>(op)) {
    return {};
  } else if constexpr (std::signed_integral<T> && op != Builtin::min && op != Builtin::max) {
    return widths<op, std::make_unsigned_t<T>>();
  } else {
    return vectorised<op, T>();
  }
}

template <Builtin op, class... Ts>
constexpr auto by_scalar() {
  std::array<Widths, detail::scalar_names.size()> row{};
  ((row[static_cast<std::size_t>(detail::scalar_of<Ts>())] = widths<op, Ts>()), ...);
  if constexpr (op <= Builtin::prod) {
    using enum detail::Scalar;
    row[static_cast<std::size_t>(complex_float)] = vectorised<op, ComplexParts<float>>();
    row[static_cast<std::size_t>(complex_double)] = vectorised<op, ComplexParts<double>>();
    row[static_cast<std::size_t>(complex_long_double)] =
        vectorised<op, ComplexParts<long double>>();
  }
  return row;
}

template <std::size_t... ops>
constexpr auto by_operator(std::index_sequence<ops...> /*all*/) {
  return std::array{by_scalar<static_cast<Builtin>(ops), std::int8_t, std::int16_t, std::int32_t,
                              std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t,
                              std::uint64_t, float, double, long double>()...};
}

constexpr auto table =
    by_operator(std::make_index_sequence<static_cast<std::size_t>(Builtin::max_loc) + 1>());

}  // namespace

Width widest() {
#if TILECAST_AVX2
  if (__builtin_cpu_supports("avx2")) return Width::avx2;
#endif
  return Width::baseline;
}

Kernel find(Builtin op, detail::Scalar scalar, Width width) {
  const auto& row = table[static_cast<std::size_t>(op)];
  return row[static_cast<std::size_t>(scalar)][static_cast<std::size_t>(width)];
}

std::optional<std::size_t> number_of(Kernel kernel) {
  for (std::size_t number = 0; number < table.size() * table[0].size(); ++number) {
    if (with_number(number) == kernel) return number;
  }
  return std::nullopt;
}

Kernel with_number(std::size_t number) {
  if (number >= table.size() * table[0].size()) return nullptr;
  return find(static_cast<Builtin>(number / table[0].size()),
              static_cast<detail::Scalar>(number % table[0].size()), widest());
}

}  // namespace tilecast::kernels

namespace tilecast::detail {

Kernel builtin_kernel(Builtin op, Scalar scalar) {
  return kernels::find(op, scalar, kernels::widest());
}

#if defined(TILECAST_SMALL) && TILECAST_SMALL
template <Builtin op, Scalar scalar>
constinit const Kernel SingleKernel<op, scalar>::kernel =
    kernels::table[static_cast<std::size_t>(op)][static_cast<std::size_t>(scalar)][0];

// The linker drops those that the program does not name.
#define TILECAST_FOUR_OPERATORS(SCALAR, A, B, C, D)         \
  template struct SingleKernel<Builtin::A, Scalar::SCALAR>; \
  template struct SingleKernel<Builtin::B, Scalar::SCALAR>; \
  template struct SingleKernel<Builtin::C, Scalar::SCALAR>; \
  template struct SingleKernel<Builtin::D, Scalar::SCALAR>;
#define TILECAST_ALL_OPERATORS(SCALAR)                                   \
  TILECAST_FOUR_OPERATORS(SCALAR, sum, prod, min, max)                   \
  TILECAST_FOUR_OPERATORS(SCALAR, bit_and, bit_or, bit_xor, logical_and) \
  TILECAST_FOUR_OPERATORS(SCALAR, logical_or, logical_xor, min_loc, max_loc)
TILECAST_ALL_OPERATORS(int8)
TILECAST_ALL_OPERATORS(int16)
TILECAST_ALL_OPERATORS(int32)
TILECAST_ALL_OPERATORS(int64)
TILECAST_ALL_OPERATORS(uint8)
TILECAST_ALL_OPERATORS(uint16)
TILECAST_ALL_OPERATORS(uint32)
TILECAST_ALL_OPERATORS(uint64)
TILECAST_ALL_OPERATORS(float32)
TILECAST_ALL_OPERATORS(float64)
TILECAST_ALL_OPERATORS(long_double)
TILECAST_ALL_OPERATORS(complex_float)
TILECAST_ALL_OPERATORS(complex_double)
TILECAST_ALL_OPERATORS(complex_long_double)
#endif

}  // namespace tilecast::detail
