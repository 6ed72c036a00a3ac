// How users name collectives and algorithms: `auto`, or `name[:key=value,...]`, such as `oc:k=7`,
// `ring:chunk=3K` or `recursive-multiplying:a3,a4,a4`.
#pragma once

#include <optional>
#include <string_view>

#include "base/text/text.hpp"
#include "collectives/registry/registry.hpp"

namespace tilecast::collectives {

/// If there is no such collective, `error` says so and lists those that there are.
std::optional<Op> parse_op(std::string_view name, base::Text& error);

/// What a tuning table has for one collective on all of a job's cores: `BYTES=SPEC` for each size,
/// in rising order, with a space between them.
struct TunedSizes {
  std::string_view text;
};

struct Choice {
  const Algorithm* algorithm = nullptr;  ///< Null for `auto`.
  Parameters parameters = {};
  const TunedSizes* tuned = nullptr;  ///< Only for `auto` without parameters. It outlives the job.

  friend bool operator==(const Choice&, const Choice&) = default;
};

/// An empty spec means `auto`. If the spec is wrong, `error` says why, and what is allowed.
std::optional<Choice> parse_spec(Op op, std::string_view spec, base::Text& error,
                                 const Registry& registry = builtin_registry);

/// The spec that parses to `choice`. It leaves out the parameters that are not set.
base::Text print_spec(const Choice& choice);

}  // namespace tilecast::collectives
