#include "collectives/plugins/adapter.hpp"

#include <cstdint>

#include "collectives/plugins/translation.hpp"

namespace tilecast::collectives::plugins {
namespace {

static_assert(algorithm::most_candidates <= Candidates::capacity);

const Adapter& adapter_of(const Parameters& parameters) {
  return *static_cast<const Adapter*>(parameters.context);
}

/// The planner also asks about other lengths and roots than a call's, and about segments. Where the
/// user refuses one of those, it gets a shape that fits no budget.
Shape unfit_shape(const Problem& problem) {
  return {.steps = 1, .longest = problem.bytes, .scratch_bytes = SIZE_MAX, .order = Order::fixed};
}

}  // namespace

Adapter::Adapter(const Declaration& declaration, FaultHandler on_fault)
    : declaration_(declaration), on_fault_(on_fault) {
  for (const auto& declared : declaration_.parameters) {
    if (declared.name.front() == '\0') break;
    std::vector<Parameters> longer;
    for (Parameters combination : combinations_) {
      for (const int value : declared.candidates) {
        combination.values[parameters_.size()] = value;
        if (value != 0) longer.push_back(combination);
      }
    }
    if (!longer.empty()) combinations_ = std::move(longer);
    parameters_.push_back({declared.name.data(), declared.least, declared.most});
  }
  algorithm_ = {
      .name = declaration_.name.data(),
      .serves = declaration_.collectives,
      .shape = shape,
      .step = step,
      .add_candidates = add_candidates,
      .why_unsupported = declaration.why_unsupported != nullptr ? why_unsupported : nullptr,
      .parameters = parameters_,
      .context = this,
      .pipelined = declaration_.pipelined != 0};
}

template <class Function>
auto Adapter::with_call(const Problem& problem, const Parameters& parameters,
                        const Function& function) {
  const Adapter& self = adapter_of(parameters);
  UserCall call(self.declaration_, problem, parameters);
  try {
    return function(call);
  } catch (const Fault& fault) {
    if (self.on_fault_ != nullptr) self.on_fault_(fault);
    throw;
  }
}

Shape Adapter::shape(const Problem& problem, const Parameters& parameters) {
  return with_call(problem, parameters, [&](UserCall& call) {
    if (call.why_unsupported() != nullptr) return unfit_shape(problem);
    const algorithm::Shape shape = call.shape();
    return Shape{.steps = static_cast<std::size_t>(shape.steps),
                 .longest = shape.longest,
                 .out_lanes = shape.sends,
                 .in_lanes = shape.receives,
                 .scratch_bytes = shape.scratch_bytes,
                 .order = static_cast<Order>(shape.order)};
  });
}

void Adapter::step(const Problem& problem, const Parameters& parameters, int rank,
                   std::size_t index, Step& step) {
  with_call(problem, parameters, [&](UserCall& call) {
    if (call.why_unsupported() != nullptr) return;
    const algorithm::Shape shape = call.shape();
    // The planner may look beyond the end of a pipeline that does not grow as it expects.
    if (index >= static_cast<std::size_t>(shape.steps)) return;
    translate_step(call, shape, rank, static_cast<algorithm::Index>(index), step);
  });
}

const char* Adapter::add_supported(const Problem& problem, Candidates& candidates) {
  const Adapter& self = adapter_of(candidates.given());
  Candidates all(candidates.given(), self.parameters_);
  for (const Parameters& combination : self.combinations_) all.add(combination);
  const char* first_reason = nullptr;
  for (const Parameters& candidate : all.all()) {
    const char* const reason =
        with_call(problem, candidate, [](UserCall& call) { return call.why_unsupported(); });
    if (reason == nullptr) candidates.add(candidate);
    if (first_reason == nullptr) first_reason = reason;
  }
  return candidates.all().empty() ? first_reason : nullptr;
}

void Adapter::add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                             Candidates& candidates) {
  add_supported(problem, candidates);
}

base::Text Adapter::why_unsupported(const Problem& problem, const Parameters& given) {
  if (problem.size() == 1) return base::Text();
  Candidates candidates(given, adapter_of(given).parameters_);
  const char* const reason = add_supported(problem, candidates);
  if (reason == nullptr) return base::Text();
  return base::Text(*reason != '\0' ? reason : "does not serve this call");
}

}  // namespace tilecast::collectives::plugins
