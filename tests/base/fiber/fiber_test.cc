// A fiber and its resumer each see only their own exceptions, whichever Boost switches them.
#include "base/fiber/fiber.hpp"

#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

#include "tests/catch.hpp"

namespace tilecast::base {
namespace {

/// A fiber with its stack. It stays suspended once `body` has returned.
struct TestFiber {
  std::vector<std::byte> stack = std::vector<std::byte>(std::size_t{256} * 1024);
  Fiber fiber;

  explicit TestFiber(const std::function<void(Fiber&)>& body)
      : fiber(stack, [this, body] {
          body(fiber);
          fiber.suspend();
        }) {}
};

struct Numbered : std::exception {
  int number;
  explicit Numbered(int value) : number(value) {}
};

/// Rethrows the exception that is being handled, and returns its number. 0 if there is none.
int rethrown_number() {
  if (!std::current_exception()) return 0;
  try {
    throw;
  } catch (const Numbered& error) {
    return error.number;
  }
}

TEST_CASE("a fiber that suspends in a handler rethrows its own exception") {
  std::vector<int> rethrown;
  const auto handle = [&](int number) {
    return [&rethrown, number](Fiber& self) {
      try {
        throw Numbered(number);
      } catch (const Numbered&) {
        self.suspend();
        rethrown.push_back(rethrown_number());
      }
    };
  };
  TestFiber first(handle(1));
  TestFiber second(handle(2));
  for (TestFiber* const each : {&first, &second, &first, &second}) {
    each->fiber.resume();
    CHECK(rethrown_number() == 0);
  }
  CHECK(rethrown == std::vector{1, 2});
}

TEST_CASE("a fiber does not see the exception that its resumer handles") {
  std::vector<int> seen;
  TestFiber test([&](Fiber& self) {
    seen.push_back(rethrown_number());
    self.suspend();
    seen.push_back(rethrown_number());
  });
  for (const int number : {1, 2}) {
    try {
      throw Numbered(number);
    } catch (const Numbered&) {
      test.fiber.resume();
      CHECK(rethrown_number() == number);
    }
  }
  CHECK(seen == std::vector{0, 0});
}

TEST_CASE("a fiber that suspends while it unwinds keeps its count of uncaught exceptions") {
  struct SuspendsInDestructor {
    Fiber& fiber;
    int& uncaught;
    ~SuspendsInDestructor() {
      fiber.suspend();
      uncaught = std::uncaught_exceptions();
    }
  };
  int uncaught = -1;
  int caught = 0;
  TestFiber test([&](Fiber& self) {
    try {
      const SuspendsInDestructor guard{self, uncaught};
      throw Numbered(7);
    } catch (const Numbered& error) {
      caught = error.number;
    }
  });
  test.fiber.resume();
  CHECK(std::uncaught_exceptions() == 0);
  test.fiber.resume();
  CHECK(uncaught == 1);
  CHECK(caught == 7);
}

}  // namespace
}  // namespace tilecast::base
