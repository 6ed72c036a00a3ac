// The algorithms that a spec may name and the planner may choose, listed by collective.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "base/memory/inplace_vector.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives {

/// To extend a registry, copy it and add to the copy.
class Registry {
 public:
  static constexpr std::size_t capacity = 32;  ///< For each collective.

  /// Lists `algorithm`, which must outlive the registry, last for each collective that it serves.
  /// Returns why it cannot, and then changes nothing; or else null.
  [[nodiscard]] constexpr const char* add(const Algorithm& algorithm) {
    for (std::size_t i = 0; i < algorithm.parameters.size(); ++i) {
      const bool last = i + 1 == algorithm.parameters.size();
      if (i + algorithm.parameters[i].words > (last ? Parameters{}.values.size() : i + 1)) {
        return "its parameters do not fit `Parameters::values`";
      }
    }
    const auto served = [&](std::size_t op) { return (algorithm.serves & ops(op)) != 0; };
    for (std::size_t op = 0; op < op_count; ++op) {
      if (!served(op)) continue;
      if (find(static_cast<Op>(op), algorithm.name) != nullptr) return "its name is taken";
      if (lists_[op].size() == capacity) return "one of its collectives has too many algorithms";
    }
    for (std::size_t op = 0; op < op_count; ++op) {
      if (served(op)) lists_[op].push_back(&algorithm);
    }
    return nullptr;
  }

  /// In the order in which they were added. The planner gives a tie to the earlier one.
  [[nodiscard]] constexpr std::span<const Algorithm* const> algorithms(Op op) const {
    return lists_[static_cast<std::size_t>(op)];
  }

  /// Null if the collective has no algorithm of that name.
  [[nodiscard]] constexpr const Algorithm* find(Op op, std::string_view name) const {
    for (const Algorithm* algorithm : algorithms(op)) {
      if (algorithm->name == name) return algorithm;
    }
    return nullptr;
  }

 private:
  std::array<base::InplaceVector<const Algorithm*, capacity>, op_count> lists_ = {};
};

/// The library's own algorithms.
extern const Registry builtin_registry;

}  // namespace tilecast::collectives
