#include "lib/runtime/choices.hpp"

#include <algorithm>
#include <optional>

#include "lib/runtime/settings.hpp"

namespace tilecast::lib {
namespace {

/// Removes the text up to and with the first `separator`, and returns it without that.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken(text.begin(), std::find(text.begin(), text.end(), separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace

const collectives::Registry& registry_of(const Settings& settings) {
  return settings.registry != nullptr ? *settings.registry : collectives::builtin_registry;
}

void Choices::set_defaults(std::string_view algorithms, base::Text& error) {
  while (!algorithms.empty()) {
    std::string_view spec = take_until(algorithms, ';');
    const bool is_table = std::find(spec.begin(), spec.end(), '@') != spec.end();
    const std::optional<collectives::Op> op =
        collectives::parse_op(take_until(spec, is_table ? '@' : '='), error);
    if (!op) return;
    const auto index = static_cast<std::size_t>(*op);
    if (is_table) {
      tuned_[index] = {spec};
    } else {
      const std::optional<collectives::Choice> choice =
          collectives::parse_spec(*op, spec, error, registry_);
      if (!choice) return;
      defaults_[index] = *choice;
      forced_[index] = *choice != collectives::Choice{};
    }
    defaults_[index] = with_tuning(*op, defaults_[index]);
  }
}

collectives::Choice Choices::with_tuning(collectives::Op op, collectives::Choice choice) const {
  const collectives::TunedSizes& tuned = tuned_[static_cast<std::size_t>(op)];
  if (choice == collectives::Choice{} && !tuned.text.empty()) choice.tuned = &tuned;
  return choice;
}

const collectives::Choice* Choices::find(collectives::Op op, std::string_view spec) {
  if (is_default(op, spec)) return &default_for(op);
  if (op != last_op_ || spec != last_spec_.view()) {
    base::Text ignored;
    const std::optional<collectives::Choice> choice =
        collectives::parse_spec(op, spec, ignored, registry_);
    if (!choice) return nullptr;
    last_op_ = op;
    last_spec_ = base::Text(spec);
    last_choice_ = with_tuning(op, *choice);
  }
  return &last_choice_;
}

base::Text Choices::error_for(collectives::Op op, std::string_view spec) const {
  base::Text error;
  collectives::parse_spec(op, spec, error, registry_);
  return error;
}

}  // namespace tilecast::lib
