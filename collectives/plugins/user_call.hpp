// Calls a user's functions for one problem. It notes which one is running, so that a crash or an
// endless loop can be named, and turns what they throw into a fault.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

#include "base/text/text.hpp"
#include "collectives/schedule/parameters.hpp"
#include "collectives/schedule/problem.hpp"
#include "tilecast/algorithm.hpp"

namespace tilecast::collectives::plugins {

using algorithm::detail::Declaration;

/// A user's schedule breaks a rule. `what` names the algorithm and the problem, and then the cause.
class Fault : public std::runtime_error {
 public:
  Fault(const std::string& message, std::size_t cause) : runtime_error(message), cause_(cause) {}

  [[nodiscard]] const char* cause() const { return what() + cause_; }

 private:
  std::size_t cause_;
};

class UserCall {
 public:
  UserCall(const Declaration& declaration, const Problem& problem, const Parameters& parameters);

  [[nodiscard]] const algorithm::Problem& problem() const { return problem_; }

  /// Null if it serves the problem.
  [[nodiscard]] const char* why_unsupported();
  /// Checked, and with `longest` filled in.
  [[nodiscard]] algorithm::Shape shape();
  /// Returns how many transfers it lists, which may be more than `storage` holds.
  std::size_t step(int rank, algorithm::Index index,
                   std::span<algorithm::detail::Transfer> storage);

  /// Throws a `Fault` that lies in the function which was called last.
  [[noreturn, gnu::cold]] void fail(const base::Text& cause) const;
  [[noreturn, gnu::cold]] void fail_in_step(int rank, const base::Text& cause);

  // The rest is safe in a signal handler.

  /// Null unless this thread is in a user's function.
  static const UserCall* running();
  /// How many calls of users' functions this thread has begun.
  static std::uint64_t count();
  /// Such as "'my-tree:k=2' is faulty in broadcast of 8 B on 3 cores, root 0: ".
  [[nodiscard]] base::Text heading() const;
  /// Such as "rank 1, step 0: ".
  [[nodiscard]] base::Text position() const;

 private:
  template <class Function>
  auto call(const char* name, const Function& function);

  const Declaration& declaration_;
  algorithm::Problem problem_;
  const char* function_ = "";  ///< Null for `step`.
  int rank_ = 0;
  algorithm::Index index_ = 0;
};

}  // namespace tilecast::collectives::plugins
