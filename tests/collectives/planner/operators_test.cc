// The built-in kernels, at every width that this processor has, and users' callables.
#include "tilecast/operators.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "collectives/kernels/kernels.hpp"
#include "tests/catch.hpp"

namespace tilecast {
namespace {

using detail::Builtin;
using detail::Scalar;

/// One operand pair, repeated often enough to reach the vector loop.
template <class T, class Op>
T result_of(const Op& op, T left, T right) {
  const std::vector<T> lefts(67, left);
  std::vector<T> rights(67, right);
  const detail::Operator described = detail::describe<T>(op);
  auto* const out = reinterpret_cast<std::byte*>(rights.data());
  described.kernel(out, reinterpret_cast<const std::byte*>(lefts.data()), out, rights.size(),
                   described.context);
  return rights.front();
}

template <class T>
using Limits = std::numeric_limits<T>;

std::size_t element_bytes(Builtin op, Scalar scalar) {
  constexpr std::array<std::size_t, 10> sizes = {1, 2, 4, 8, 1, 2, 4, 8, 4, 8};
  const std::size_t size = sizes[static_cast<std::size_t>(scalar)];
  return op < Builtin::min_loc ? size : 2 * std::max<std::size_t>(size, sizeof(int));
}

/// Many of its floats are NaNs, with all sorts of payloads, and many are zeros.
std::vector<std::byte> awkward_bytes(std::mt19937& random, std::size_t count) {
  constexpr std::array<unsigned, 4> awkward = {0x00, 0xff, 0x7f, 0x80};
  std::vector<std::byte> bytes(count);
  for (std::byte& byte : bytes) {
    byte = static_cast<std::byte>(random() % 4 == 0 ? random() : awkward[random() % 4]);
  }
  return bytes;
}

int subtract(int left, int right) { return left - right; }

}  // namespace

TEST_CASE("integers wrap, and their extremes are exact") {
  CHECK(result_of<std::int32_t>(sum, INT32_MAX, 1) == INT32_MIN);
  CHECK(result_of<std::int8_t>(prod, -128, -1) == -128);
  CHECK(result_of<std::uint16_t>(prod, 65535, 65535) == 1);
  CHECK(result_of<std::uint64_t>(max, UINT64_MAX, UINT64_MAX - 1) == UINT64_MAX);
  CHECK(result_of<std::uint64_t>(min, UINT64_MAX, 1) == 1);
  CHECK(result_of<std::int64_t>(min, INT64_MIN + 1, INT64_MIN) == INT64_MIN);
  CHECK(result_of<std::int16_t>(max, -1, 1) == 1);
  CHECK(result_of<std::uint32_t>(max, 1U << 31U, 1) == 1U << 31U);
}

TEST_CASE("bitwise operators work on bits, and logical ones on truth") {
  CHECK(result_of(bit_and, 12, 10) == 8);
  CHECK(result_of(bit_or, 12, 10) == 14);
  CHECK(result_of(bit_xor, std::byte{12}, std::byte{10}) == std::byte{6});
  CHECK(result_of(logical_and, 256L, -2L) == 1);
  CHECK(result_of(logical_and, 256, 0) == 0);
  CHECK(result_of(logical_or, 0, 4) == 1);
  CHECK(result_of(logical_xor, 1, 2) == 0);
}

TEMPLATE_TEST_CASE("a NaN wins, and -0 is below +0", "", float, double, long double) {
  const TestType nan = Limits<TestType>::quiet_NaN();
  const TestType infinity = Limits<TestType>::infinity();
  CHECK(std::isnan(result_of(min, nan, -infinity)));
  CHECK(std::isnan(result_of(min, -infinity, nan)));
  CHECK(std::isnan(result_of(max, -nan, infinity)));
  CHECK(std::isnan(result_of(max, infinity, nan)));
  CHECK(std::signbit(result_of<TestType>(min, 0.0, -0.0)));
  CHECK(std::signbit(result_of<TestType>(min, -0.0, 0.0)));
  CHECK_FALSE(std::signbit(result_of<TestType>(max, 0.0, -0.0)));
  CHECK_FALSE(std::signbit(result_of<TestType>(max, -0.0, 0.0)));
  CHECK(result_of<TestType>(min, -2.5, -1.5) == -2.5);
  CHECK(result_of<TestType>(max, -2.5, -1.5) == -1.5);
  CHECK(result_of<TestType>(sum, 0.5, 0.25) == 0.75);
  CHECK(result_of<TestType>(prod, 0.5, -3) == -1.5);
  // x86 would make this NaN negative, and RISC-V positive.
  CHECK_FALSE(std::signbit(result_of(sum, infinity, -infinity)));
}

TEMPLATE_TEST_CASE("a quiet NaN raises no floating-point exception", "", float, double,
                   long double) {
  const TestType nan = Limits<TestType>::quiet_NaN();
  std::vector<TestType> left;
  std::vector<TestType> right;
  for (int i = 0; i < 67; ++i) {
    left.push_back(i % 2 == 0 ? nan : 1);
    right.push_back(i % 3 == 0 ? -nan : 2);
  }
  std::vector<TestType> out(left.size());
  for (const Builtin op : {Builtin::sum, Builtin::prod, Builtin::min, Builtin::max}) {
    for (const kernels::Width width : {kernels::Width::baseline, kernels::widest()}) {
      std::feclearexcept(FE_ALL_EXCEPT);
      kernels::find(op, detail::scalar_of<TestType>(), width)(
          reinterpret_cast<std::byte*>(out.data()), reinterpret_cast<const std::byte*>(left.data()),
          reinterpret_cast<const std::byte*>(right.data()), out.size(), nullptr);
      const int raised = std::fetestexcept(FE_ALL_EXCEPT);
      CAPTURE(op, width);
      CHECK(raised == 0);
    }
  }
  std::feclearexcept(FE_ALL_EXCEPT);
  for (std::size_t i = 0; i < 6; ++i) {
    result_of(min_loc, Located{left[i], 0}, Located{right[i], 1});
    result_of(max_loc, Located{left[i], 0}, Located{right[i], 1});
  }
  CHECK(std::fetestexcept(FE_ALL_EXCEPT) == 0);
}

TEST_CASE("among equal values the lowest index wins") {
  const double nan = Limits<double>::quiet_NaN();
  CHECK(result_of(min_loc, Located{3, 7}, Located{3, 2}).index == 2);
  CHECK(result_of(max_loc, Located{3, 2}, Located{3, 7}).index == 2);
  CHECK(result_of(min_loc, Located{1U, 7}, Located{~0U, 2}).index == 7);
  CHECK(result_of(max_loc, Located{1.0, 1}, Located{nan, 5}).index == 5);
  CHECK(result_of(min_loc, Located{nan, 9}, Located{-nan, 5}).index == 5);
  CHECK(result_of(min_loc, Located{0.0F, 1}, Located{-0.0F, 5}).index == 5);
}

TEST_CASE("every width, order, alignment and aliasing gives the same bits") {
  constexpr std::size_t count = 101;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  int kernels_run = 0;
  for (int pair = 0; pair < 100; ++pair) {
    const auto op = static_cast<Builtin>(pair / 10);
    const auto scalar = static_cast<Scalar>(pair % 10);
    const detail::Kernel narrow = kernels::find(op, scalar, kernels::Width::baseline);
    if (narrow == nullptr) continue;
    const std::size_t size = element_bytes(op, scalar);
    const std::vector<std::byte> left = awkward_bytes(random, count * size + 2);
    const std::vector<std::byte> right = awkward_bytes(random, count * size + 2);
    // One element at a time, no vector loop runs.
    std::vector<std::byte> expected = left;
    for (std::size_t at = 1; at <= count * size; at += size) {
      narrow(&expected[at], &left[at], &right[at], 1, nullptr);
    }
    for (const kernels::Width width : {kernels::Width::baseline, kernels::widest()}) {
      CAPTURE(op, scalar, width);
      std::vector<std::byte> as_left = left;
      std::vector<std::byte> as_right = left;
      kernels::find(op, scalar, width)(&as_left[1], &as_left[1], &right[1], count, nullptr);
      kernels::find(op, scalar, width)(&as_right[1], &right[1], &as_right[1], count, nullptr);
      CHECK((as_left == expected && as_right == expected));
      ++kernels_run;
    }
  }
  // Four arithmetic operators on ten types, and six others on the eight integers.
  CHECK(kernels_run == 2 * (4 * 10 + 6 * 8));
}

TEST_CASE("a callable keeps its operands in order, and its state") {
  struct Affine {
    Affine(int a, int b) : scale(a), shift(b) {}
    int scale;
    int shift;
  };
  const auto compose = [](const Affine& f, const Affine& g) {
    return Affine(f.scale * g.scale, f.scale * g.shift + f.shift);
  };
  CHECK(result_of(compose, Affine(2, 3), Affine(5, 7)).shift == 17);
  CHECK(result_of(subtract, 5, 3) == 2);
  CHECK(result_of(&subtract, 5, 3) == 2);
  const int modulus = GENERATE(7);
  CHECK(result_of(commutative([modulus](int a, int b) { return a * b % modulus; }), 5, 4) == 6);

  CHECK_FALSE(detail::describe<Affine>(compose).commutative);
  CHECK(detail::describe<Affine>(commutative(compose)).commutative);
  CHECK(detail::describe<Affine>(commutative(compose)).context == nullptr);
}

TEST_CASE("operators and types are named, and only fitting pairs are accepted") {
  CHECK(std::string(detail::describe<int>(max).name) == "max");
  CHECK(detail::describe<Located<float>>(max_loc).floating);
  CHECK(std::string(detail::type_name<const double>()) == "float64");
  CHECK(std::string(detail::type_name<unsigned char>()) == "uint8");
  CHECK(std::string(detail::type_name<std::array<int, 30>>()) == "120-byte");
  STATIC_REQUIRE(detail::combines<std::remove_cv_t<decltype(logical_or)>, bool>);
  STATIC_REQUIRE_FALSE(detail::combines<std::remove_cv_t<decltype(sum)>, bool>);
  STATIC_REQUIRE_FALSE(detail::combines<std::remove_cv_t<decltype(bit_or)>, float>);
  STATIC_REQUIRE_FALSE(detail::combines<std::remove_cv_t<decltype(min_loc)>, int>);
  STATIC_REQUIRE_FALSE(detail::combines<std::remove_cv_t<decltype(subtract)>, std::string>);
}

}  // namespace tilecast
