// What each built-in operator makes of two elements. Kernels of every width are compiled from
// these, so all give the same bits. Each is commutative down to the bit, NaNs included. None raises
// a floating-point exception for a quiet NaN, as `<` and the processor's own min and max would.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "tilecast/operators.hpp"

namespace tilecast::kernels {

using detail::Builtin;

template <class T>
bool is_nan(T value) {
  if constexpr (std::floating_point<T>) return __builtin_isnan(value);
  return false;
}

/// Which NaN comes out of arithmetic depends on the processor and on the order of the operands,
/// which the compiler is free to swap.
template <class T>
T quieted(T value) {
  return is_nan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
}

/// True if `a` is strictly the better of the two: a NaN beats any number, and -0 is below +0.
template <bool lowest, class T>
bool beats(T a, T b) {
  if (is_nan(a) || is_nan(b)) return !is_nan(b);
  if constexpr (std::floating_point<T>) {
    const bool a_negative = __builtin_signbit(a) != 0;
    if (a_negative != (__builtin_signbit(b) != 0)) return a_negative == lowest;
    return lowest ? __builtin_isless(a, b) : __builtin_isless(b, a);
  } else {
    return lowest ? a < b : b < a;
  }
}

/// All ones if either is the bits of a NaN, and else zero. It is integer arithmetic, because a
/// compiler may move a floating-point comparison ahead of the test that guards it.
template <class T, class Bits>
Bits nan_mask(Bits a, Bits b) {
  constexpr Bits magnitude = ~Bits{0} >> 1;
  constexpr auto infinity = std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
  const Bits borrows = (infinity - (a & magnitude)) | (infinity - (b & magnitude));
  return Bits{0} - (borrows >> (std::numeric_limits<Bits>::digits - 1));
}

/// The better of the two by `beats`, in a form without branches where that can be vectorised.
template <bool lowest, class T>
T extreme(T a, T b) {
  if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
    using Bits = std::conditional_t<std::same_as<T, float>, std::uint32_t, std::uint64_t>;
    // With a NaN, both operands become zero before they are compared.
    const Bits unordered = nan_mask<T>(std::bit_cast<Bits>(a), std::bit_cast<Bits>(b));
    a = std::bit_cast<T>(std::bit_cast<Bits>(a) & ~unordered);
    b = std::bit_cast<T>(std::bit_cast<Bits>(b) & ~unordered);
    // These differ only if the operands are zeros of opposite sign.
    const auto one = std::bit_cast<Bits>((lowest ? a < b : a > b) ? a : b);
    const auto other = std::bit_cast<Bits>((lowest ? b < a : b > a) ? b : a);
    constexpr auto nan = std::bit_cast<Bits>(std::numeric_limits<T>::quiet_NaN());
    return std::bit_cast<T>((lowest ? one | other : one & other) | (nan & unordered));
  } else {
    return quieted(beats<lowest>(b, a) ? b : a);
  }
}

template <bool lowest, class T>
Located<T> located_extreme(const Located<T>& a, const Located<T>& b) {
  const bool b_wins =
      beats<lowest>(b.value, a.value) || (!beats<lowest>(a.value, b.value) && b.index < a.index);
  const Located<T>& winner = b_wins ? b : a;
  return {quieted(winner.value), winner.index};
}

/// Integers arrive here unsigned, so they wrap.
template <Builtin op, class T>
T arithmetic(T a, T b) {
  // Narrow types would be promoted to int, whose product can overflow.
  using Wide = std::common_type_t<T, unsigned>;
  return quieted(static_cast<T>(op == Builtin::sum ? Wide{a} + Wide{b} : Wide{a} * Wide{b}));
}

/// It has the layout of a `std::complex`.
template <class T>
struct ComplexParts {
  T real;
  T imaginary;
};

template <Builtin op, class T>
ComplexParts<T> arithmetic(ComplexParts<T> a, ComplexParts<T> b) {
  if (op == Builtin::sum) return {quieted(a.real + b.real), quieted(a.imaginary + b.imaginary)};
  return {quieted(a.real * b.real - a.imaginary * b.imaginary),
          quieted(a.real * b.imaginary + a.imaginary * b.real)};
}

template <Builtin op, std::unsigned_integral T>
T bitwise(T a, T b) {
  if (op >= Builtin::logical_and) {
    a = a != 0 ? 1 : 0;
    b = b != 0 ? 1 : 0;
  }
  if (op == Builtin::bit_and || op == Builtin::logical_and) return a & b;
  if (op == Builtin::bit_or || op == Builtin::logical_or) return a | b;
  return a ^ b;
}

template <Builtin op, class T>
[[gnu::always_inline]] inline T combine(T a, T b) {
  if constexpr (op >= Builtin::min_loc) {
    return located_extreme<op == Builtin::min_loc>(a, b);
  } else if constexpr (op >= Builtin::bit_and) {
    return bitwise<op>(a, b);
  } else if constexpr (op >= Builtin::min) {
    return extreme<op == Builtin::min>(a, b);
  } else {
    return arithmetic<op>(a, b);
  }
}

}  // namespace tilecast::kernels
