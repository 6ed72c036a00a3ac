// How the verifier reports a fault.
#pragma once

#include <stdexcept>
#include <string>

#include "base/text/text.hpp"

namespace tilecast::collectives::verifier {

struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn, gnu::cold]] inline void fail(const base::Text& cause) {
  throw Fault(std::string(cause.view()));
}

/// The words are put together only if the condition is false.
template <class... Words>
void require(bool condition, const Words&... words) {
  if (!condition) [[unlikely]]
    fail(base::Text(words...));
}

/// Runs `check`, and says where any fault of its lies.
template <class Check>
auto at_step(int rank, std::size_t index, Check check) {
  try {
    return check();
  } catch (const Fault& fault) {
    fail(base::Text("rank ", rank, ", step ", index, ": ", fault.what()));
  }
}

}  // namespace tilecast::collectives::verifier
