// Makes an `Algorithm` like the library's own of a user's declaration.
#pragma once

#include <vector>

#include "collectives/plugins/user_call.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::plugins {

/// Called with a fault before it is thrown, for a host that cannot let an exception pass.
using FaultHandler = void (*)(const Fault& fault);

class Adapter {
 public:
  /// The declaration has been through `read_declarations`, and has its functions.
  Adapter(const Declaration& declaration, FaultHandler on_fault);
  Adapter(const Adapter&) = delete;  // It is its algorithm's context.
  Adapter& operator=(const Adapter&) = delete;
  ~Adapter() = default;

  [[nodiscard]] const Algorithm& algorithm() const { return algorithm_; }

 private:
  static Shape shape(const Problem& problem, const Parameters& parameters);
  static void step(const Problem& problem, const Parameters& parameters, int rank,
                   std::size_t index, Step& step);
  static void add_candidates(const Problem& problem, const BufferBudget& budget,
                             Candidates& candidates);
  static base::Text why_unsupported(const Problem& problem, const Parameters& given);

  /// Returns `function(call)`, for the adapter that is the parameters' context.
  template <class Function>
  static auto with_call(const Problem& problem, const Parameters& parameters,
                        const Function& function);
  /// Adds the candidates that serve the problem. If none does, returns why the first does not.
  static const char* add_supported(const Problem& problem, Candidates& candidates);

  Declaration declaration_;
  FaultHandler on_fault_;
  std::vector<Parameter> parameters_;
  std::vector<Parameters> combinations_ = {Parameters{}};  ///< Of the parameters' candidates.
  Algorithm algorithm_;
};

}  // namespace tilecast::collectives::plugins
