// Turns what a program passes, a contiguous range or one object, into bytes and a count.
// Nothing in tilecast::detail is for programs: it may change in any release.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "tilecast/operators.hpp"

namespace tilecast::detail {

/// Where the program made a call. As a default argument, it is filled in at the caller's line.
struct Site {
  // NOLINTNEXTLINE(google-explicit-constructor): `= {}` must reach this constructor.
  constexpr Site(const char* in_file = __builtin_FILE(), int at_line = __builtin_LINE())
      : file(in_file), line(at_line) {}
  const char* file;
  int line;
};

template <class R>
concept Range = requires(R& range) {
  requires std::is_pointer_v<decltype(std::data(range))>;
  std::size(range);
};

template <class D>
constexpr auto elements(D& data) {
  if constexpr (Range<D>) {
    return std::span(std::data(data), static_cast<std::size_t>(std::size(data)));
  } else {
    static_assert(!std::is_pointer_v<D>,
                  "A pointer has no length. Pass std::span(pointer, count) instead.");
    return std::span<D>(&data, 1);
  }
}

template <class D>
using Element =
    typename decltype(elements(std::declval<std::remove_reference_t<D>&>()))::value_type;

/// True if the elements of a `D&&` argument are still there after the call.
template <class D>
inline constexpr bool outlives_call = std::is_lvalue_reference_v<D>;
template <class T, std::size_t extent>
inline constexpr bool outlives_call<std::span<T, extent>> = true;

struct Type {
  std::size_t bytes = 1;
  const char* name = "";
};

template <class T>
Type type_of() {
  static_assert(std::is_trivially_copyable_v<T>,
                "tilecast moves bytes, so it needs a trivially copyable object, or a contiguous "
                "range of them.");
  return {sizeof(T), type_name<T>()};
}

struct Input {
  const void* first = nullptr;
  std::size_t count = 0;
};

struct Output {
  void* first = nullptr;
  std::size_t count = 0;
};

template <class T, class D>
Input input_of(const D& data) {
  static_assert(std::is_same_v<T, Element<const D&>>,
                "Both sides of this call must have elements of the same type.");
  const auto all = elements(data);
  return {all.data(), all.size()};
}

template <class D>
Output output_of(D&& data) {
  const auto all = elements(data);
  static_assert(!std::is_const_v<typename decltype(all)::element_type>,
                "This call writes to its argument, which therefore cannot be const.");
  static_assert(outlives_call<D> || Range<D>, "The result would be written to a temporary.");
  return {all.data(), all.size()};
}

}  // namespace tilecast::detail
