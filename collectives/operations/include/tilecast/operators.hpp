// The operators of reductions and scans: the built-in ones below, or any callable that makes one
// element of two. A callable's operands stay in rank order unless it is marked `commutative`.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tilecast {

/// What `min_loc` and `max_loc` work on. Among equal values the lowest index wins.
template <class T>
struct Located {
  T value;
  int index;

  friend bool operator==(const Located&, const Located&) = default;
};
template <class T>
Located(T, int) -> Located<T>;

namespace detail {

enum class Builtin : std::uint8_t {
  sum,
  prod,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  logical_xor,
  min_loc,
  max_loc,
};

template <Builtin>
struct BuiltinOperator {
  const char* name;
};

template <class F>
struct Commutative {
  [[no_unique_address]] F function;

  template <class T>
  constexpr auto operator()(const T& left, const T& right) const
      -> std::invoke_result_t<const F&, const T&, const T&> {
    return function(left, right);
  }
};

}  // namespace detail

/// Integers wrap round, signed ones too. Every floating-point NaN comes out as the quiet NaN.
inline constexpr detail::BuiltinOperator<detail::Builtin::sum> sum{"sum"};
inline constexpr detail::BuiltinOperator<detail::Builtin::prod> prod{"prod"};
/// A NaN always wins, and -0 is below +0.
inline constexpr detail::BuiltinOperator<detail::Builtin::min> min{"min"};
inline constexpr detail::BuiltinOperator<detail::Builtin::max> max{"max"};
inline constexpr detail::BuiltinOperator<detail::Builtin::min_loc> min_loc{"min_loc"};
inline constexpr detail::BuiltinOperator<detail::Builtin::max_loc> max_loc{"max_loc"};
inline constexpr detail::BuiltinOperator<detail::Builtin::bit_and> bit_and{"bit_and"};
inline constexpr detail::BuiltinOperator<detail::Builtin::bit_or> bit_or{"bit_or"};
inline constexpr detail::BuiltinOperator<detail::Builtin::bit_xor> bit_xor{"bit_xor"};
/// Anything but zero is true. Two operands give 0 or 1.
inline constexpr detail::BuiltinOperator<detail::Builtin::logical_and> logical_and{"logical_and"};
inline constexpr detail::BuiltinOperator<detail::Builtin::logical_or> logical_or{"logical_or"};
inline constexpr detail::BuiltinOperator<detail::Builtin::logical_xor> logical_xor{"logical_xor"};

/// Promises that `function(a, b)` equals `function(b, a)`, which admits faster algorithms.
template <class F>
constexpr detail::Commutative<F> commutative(F function) {
  return {function};
}

namespace detail {

/// out[i] = left[i] op right[i]. `out` may be either operand, and no pointer need be aligned.
using Kernel = void (*)(std::byte* out, const std::byte* left, const std::byte* right,
                        std::size_t count, const void* context);

/// An operator and its element type, with both types erased.
struct Operator {
  Kernel kernel = nullptr;
  /// The caller's own callable, which must outlive the reduction. Null if it has no state.
  const void* context = nullptr;
  std::size_t element_bytes = 1;
  bool floating = false;
  bool commutative = false;
  const char* name = "";
};

/// The element types that have built-in kernels. Integers come in order of size.
enum class Scalar : std::uint8_t {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  long_double,
  complex_float,
  complex_double,
  complex_long_double,
};

/// The fastest kernel that this processor can run; null if `op` does not apply to `scalar`.
Kernel builtin_kernel(Builtin op, Scalar scalar);

template <class T>
concept Integer = std::integral<T> && sizeof(T) <= sizeof(std::uint64_t);
template <class T>
concept Floating =
    std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, long double>;
template <class T>
concept Number = Integer<T> || Floating<T>;
/// A `std::complex`, recognised without its header, which is slow to compile.
template <class T>
concept Complex = Floating<typename T::value_type> &&
                  sizeof(T) == 2 * sizeof(typename T::value_type) && requires(T number) {
                    number.imag();
                    { proj(number) } -> std::same_as<T>;
                  };

template <class T>
inline constexpr bool is_located = false;
template <Number T>
inline constexpr bool is_located<Located<T>> = true;

template <class Op>
inline constexpr bool is_commutative = false;
template <class F>
inline constexpr bool is_commutative<Commutative<F>> = true;

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (is_located<T>) {
    return scalar_of<decltype(T::value)>();
  } else if constexpr (Complex<T>) {
    constexpr int part = static_cast<int>(scalar_of<typename T::value_type>());
    return static_cast<Scalar>(part - static_cast<int>(Scalar::float32) +
                               static_cast<int>(Scalar::complex_float));
  } else if constexpr (Floating<T>) {
    if (std::same_as<T, float>) return Scalar::float32;
    return std::same_as<T, double> ? Scalar::float64 : Scalar::long_double;
  } else {
    const Scalar smallest = std::is_signed_v<T> ? Scalar::int8 : Scalar::uint8;
    return static_cast<Scalar>(static_cast<int>(smallest) + std::countr_zero(sizeof(T)));
  }
}

template <class T>
constexpr bool builtin_takes(Builtin op) {
  if (op >= Builtin::min_loc) return is_located<T>;
  if (op >= Builtin::logical_and) return Integer<T>;
  if (op >= Builtin::bit_and) return Integer<T> || std::same_as<T, std::byte>;
  if (Complex<T>) return op <= Builtin::prod;
  return Number<T> && (op >= Builtin::min || !std::same_as<T, bool>);
}

template <class Op, class T>
inline constexpr bool combines = std::is_invocable_r_v<T, const Op&, const T&, const T&>;
template <Builtin op, class T>
inline constexpr bool combines<BuiltinOperator<op>, T> = builtin_takes<T>(op);

template <class T>
[[gnu::always_inline]] inline T load_element(const std::byte* from) {
  std::array<std::byte, sizeof(T)> raw;
  __builtin_memcpy(&raw, from, sizeof(T));
  return __builtin_bit_cast(T, raw);
}

template <class Op>
concept Stateless = std::is_empty_v<Op> && std::is_trivially_default_constructible_v<Op>;

template <class T, class Op>
void run_callable(std::byte* out, const std::byte* left, const std::byte* right, std::size_t count,
                  const void* context) {
  const auto run = [&](const Op& op) {
    for (std::size_t at = 0; at < count * sizeof(T); at += sizeof(T)) {
      const T first = load_element<T>(left + at);
      const T second = load_element<T>(right + at);
      const T result = static_cast<T>(op(first, second));
      __builtin_memcpy(out + at, &result, sizeof(T));
    }
  };
  if constexpr (Stateless<Op>) {
    run(Op{});
  } else {
    run(*reinterpret_cast<const Op*>(const_cast<void*>(context)));
  }
}

/// One kernel by itself, for an image that cannot afford the table of all.
template <Builtin op, Scalar scalar>
struct SingleKernel {
  static const Kernel kernel;
};

template <Builtin op, Scalar scalar>
Kernel builtin_kernel() {
#if defined(TILECAST_SMALL) && TILECAST_SMALL
  return SingleKernel<op, scalar>::kernel;
#else
  return builtin_kernel(op, scalar);
#endif
}

template <class T, Builtin op>
Operator describe(const BuiltinOperator<op>& builtin) {
  constexpr bool fits = builtin_takes<T>(op);
  static_assert(fits || op > Builtin::max,
                "sum, prod, min and max need integers or floating-point numbers, and bool has no "
                "sum or product. std::complex has only those two. For another type, pass a "
                "function of your own.");
  static_assert(fits || op < Builtin::bit_and || op > Builtin::logical_xor,
                "Bitwise and logical operators need integers or bool.");
  static_assert(fits || op < Builtin::min_loc,
                "min_loc and max_loc need elements of type tilecast::Located<T>, with T a number.");
  constexpr Scalar scalar = scalar_of<T>();
  return {.kernel = builtin_kernel<op, scalar>(),
          .element_bytes = sizeof(T),
          .floating = scalar >= Scalar::float32,
          .commutative = true,
          .name = builtin.name};
}

template <class T, class Op>
Operator describe(const Op& op) {
  static_assert(std::is_trivially_copyable_v<T>,
                "Elements travel as bytes, so their type must be trivially copyable.");
  static_assert(combines<Op, T>,
                "An operator must take two elements, by value or by const reference, and return "
                "one. It must not change its own state, so a lambda must not be mutable.");
  Operator described{.element_bytes = sizeof(T),
                     .floating = std::floating_point<T>,
                     .commutative = is_commutative<Op>,
                     .name = is_commutative<Op> ? "commutative function" : "function"};
  if constexpr (combines<Op, T>) described.kernel = &run_callable<T, Op>;
  if constexpr (!Stateless<Op>) described.context = reinterpret_cast<const void*>(&op);
  return described;
}

/// Such as "12-byte".
template <std::size_t bytes>
inline constexpr auto sized_name = [] {
  std::array<char, 26> name{};
  std::size_t length = 0;
  for (std::size_t rest = bytes; rest > 0; rest /= 10) ++length;
  for (std::size_t rest = bytes, at = length; rest > 0; rest /= 10) {
    name[--at] = static_cast<char>('0' + rest % 10);
  }
  for (const char letter : "-byte") name[length++] = letter;
  return name;
}();

inline constexpr std::array<const char*, 14> scalar_names = {"int8",
                                                             "int16",
                                                             "int32",
                                                             "int64",
                                                             "uint8",
                                                             "uint16",
                                                             "uint32",
                                                             "uint64",
                                                             "float32",
                                                             "float64",
                                                             "long double",
                                                             "complex float32",
                                                             "complex float64",
                                                             "complex long double"};

/// How messages name an element type.
template <class T>
constexpr const char* type_name() {
  using Element = std::remove_cv_t<T>;
  if constexpr (std::same_as<Element, bool>) {
    return "bool";
  } else if constexpr (Number<Element> || Complex<Element>) {
    return scalar_names[static_cast<std::size_t>(scalar_of<Element>())];
  } else {
    return sized_name<sizeof(T)>.data();
  }
}

}  // namespace detail
}  // namespace tilecast
