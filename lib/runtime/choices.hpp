// Which algorithm a call asks for: its own option, or else the job's `--algo`, or else `auto`.
// Wherever it comes from, `auto` follows the job's tuning table.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "base/text/text.hpp"
#include "collectives/registry/spec.hpp"

namespace tilecast::lib {

class Choices {
 public:
  explicit Choices(const collectives::Registry& registry = collectives::builtin_registry)
      : registry_(registry) {}
  Choices(const Choices&) = delete;  // Its choices point into it.
  Choices& operator=(const Choices&) = delete;
  ~Choices() = default;

  /// Takes `Settings::algorithms`. If that is wrong, `error` says why.
  void set_defaults(std::string_view algorithms, base::Text& error);

  [[nodiscard]] const collectives::Choice& default_for(collectives::Op op) const {
    return defaults_[static_cast<std::size_t>(op)];
  }

  /// True if `spec` certainly selects what an empty one does.
  [[nodiscard]] bool is_default(collectives::Op op, std::string_view spec) const {
    return spec.empty() || (spec == "auto" && !forced_[static_cast<std::size_t>(op)]);
  }

  /// Valid until the next call. Null if the spec is wrong; `error_for` then says why.
  const collectives::Choice* find(collectives::Op op, std::string_view spec);
  [[nodiscard]] base::Text error_for(collectives::Op op, std::string_view spec) const;

 private:
  [[nodiscard]] collectives::Choice with_tuning(collectives::Op op,
                                                collectives::Choice choice) const;

  const collectives::Registry& registry_;
  std::array<collectives::TunedSizes, collectives::op_count> tuned_{};
  std::array<collectives::Choice, collectives::op_count> defaults_{};
  std::array<bool, collectives::op_count> forced_{};

  // A loop names the same spec each time, so the last one is kept.
  collectives::Op last_op_ = collectives::Op::barrier;
  base::Text last_spec_;
  collectives::Choice last_choice_;
};

}  // namespace tilecast::lib
