#include "collectives/algorithms/recursive_multiplying_stages.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "collectives/schedule/spec_text.hpp"
#include "collectives/schedule/step.hpp"

namespace tilecast::collectives::recursive_multiplying {
namespace {

using base::Text;

/// Far above any chip, and low enough that sums and products of the notation's numbers fit.
constexpr int most_cores = 1 << 20;

using Numbers = std::array<int, 3>;

/// The numbers of a stage that is spelt with these letters, each followed by a positive number.
std::optional<Numbers> match(std::string_view stage, std::string_view letters) {
  Numbers numbers{};
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (stage.empty() || stage.front() != letters[i]) return std::nullopt;
    stage.remove_prefix(1);
    for (; !stage.empty() && stage.front() >= '0' && stage.front() <= '9'; stage.remove_prefix(1)) {
      numbers[i] = numbers[i] * 10 + (stage.front() - '0');
      if (numbers[i] > most_cores) return std::nullopt;
    }
    if (numbers[i] == 0) return std::nullopt;
  }
  if (!stage.empty()) return std::nullopt;
  return numbers;
}

Text check_merge(const Stages& stages, int stage, int groups) {
  if (groups != groups_at(stages, stage)) {
    return Text("a merging stage with factor ", factor(stages, stage), " has ",
                groups_at(stages, stage), " groups here, not ", groups);
  }
  const int cores = factor(stages, stage) + extras_per_group(stages, stage);
  if (cores > max_fan) {
    return Text("a group and its extra cores may number ", max_fan, " at most, not ", cores);
  }
  return Text();
}

/// Reads the notation a stage at a time. Both calls return an error, or nothing.
class StageReader {
 public:
  Text read(std::string_view stage);
  /// Checks that the stages agree with each other.
  [[nodiscard]] Text finish() const;
  [[nodiscard]] const Stages& stages() const { return stages_; }

 private:
  Text add_factor(int value);

  Stages stages_;
  int first_groups_ = 0;
  int last_groups_ = 0;  ///< Not zero once the inverse merge has been read.
  bool expanded_ = false;
};

Text StageReader::add_factor(int value) {
  const auto count = static_cast<std::size_t>(factor_count(stages_));
  if (last_groups_ != 0) return Text("follows the inverse merge, which only an expansion may");
  if (value < 2 || value > max_fan) return Text("needs a factor from 2 to ", max_fan);
  if (count == stages_.factors.size() || multiplying_cores(stages_) * value > most_cores) {
    return Text("is too much: the limits are ", stages_.factors.size(), " factors and ", most_cores,
                " cores");
  }
  stages_.factors[count] = static_cast<std::uint8_t>(value);
  return Text();
}

Text StageReader::read(std::string_view stage) {
  if (expanded_) return Text("follows the expansion, which must come last");
  if (const auto plain = match(stage, "a")) return add_factor((*plain)[0]);
  if (const auto collapse = match(stage, "cm")) {
    if (stages_ != Stages{}) return Text("must come first");
    stages_.collapsed = (*collapse)[0];
    stages_.run = (*collapse)[1];
    if (stages_.run >= 2 && stages_.run <= max_fan && stages_.collapsed % stages_.run == 0) {
      return Text();
    }
    return Text("needs a B from 2 to ", max_fan, " that divides T in cTmB");
  }
  if (const auto expand = match(stage, "em")) {
    expanded_ = (*expand)[0] == stages_.collapsed && (*expand)[1] == stages_.run;
    return expanded_ ? Text() : Text("needs a collapse cTmB with the same numbers");
  }
  if (const auto merge = match(stage, "mga")) {
    if (factor_count(stages_) > 0) return Text("must be the first stage with a factor");
    stages_.merged = (*merge)[0];
    first_groups_ = (*merge)[1];
    return add_factor((*merge)[2]);
  }
  if (const auto inverse = match(stage, "nga")) {
    if ((*inverse)[0] != stages_.merged) return Text("needs a merge mRgGaF with the same R");
    const Text error = add_factor((*inverse)[2]);
    last_groups_ = (*inverse)[1];
    return error;
  }
  return Text("is none of aF, cTmB, eTmB, mRgGaF and nRgGaF, with numbers from 1 to ", most_cores);
}

Text StageReader::finish() const {
  if (stages_.collapsed != 0 && !expanded_) {
    return Text("the last stage must be e", stages_.collapsed, 'm', stages_.run);
  }
  if (stages_.collapsed > cores_served(stages_)) {
    return Text("the collapse leaves ", stages_.collapsed / stages_.run,
                " cores, but the other stages take only ",
                multiplying_cores(stages_) + stages_.merged);
  }
  if (stages_.merged == 0) return Text();
  if (last_groups_ == 0) return Text("a merge needs an inverse merge nRgGaF as its last factor");
  const Text error = check_merge(stages_, 0, first_groups_);
  return error.empty() ? check_merge(stages_, factor_count(stages_) - 1, last_groups_) : error;
}

}  // namespace

Text parse_stages(std::string_view list, std::span<int> value) {
  StageReader reader;
  const Text error = read_items(list, [&](std::string_view item) {
    const Text cause = split_at(item, '=').after ? Text() : reader.read(item);
    return cause.empty() ? cause : Text("stage ", quoted(item), ' ', cause);
  });
  std::copy_n(pack(reader.stages()).values.begin(), stage_words, value.begin());
  return error.empty() ? reader.finish() : error;
}

Text print_stages(const Stages& stages) {
  Text text;
  const auto add = [&](const Text& stage) { text.append(Text(text.empty() ? "" : ",", stage)); };
  if (stages.collapsed != 0) add(Text('c', stages.collapsed, 'm', stages.run));
  for (int stage = 0; stage < factor_count(stages); ++stage) {
    if (extras_per_group(stages, stage) == 0) {
      add(Text('a', factor(stages, stage)));
    } else {
      add(Text(stage == 0 ? 'm' : 'n', stages.merged, 'g', groups_at(stages, stage), 'a',
               factor(stages, stage)));
    }
  }
  if (stages.collapsed != 0) add(Text('e', stages.collapsed, 'm', stages.run));
  return text;
}

}  // namespace tilecast::collectives::recursive_multiplying
