// The option `--plugin`, and the registry that a command has with it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/command/command.hpp"
#include "cli/plugins/cases.hpp"
#include "cli/plugins/crash_guard.hpp"
#include "collectives/plugins/user_algorithms.hpp"

namespace tilecast::cli {

/// Copies share one registry.
class Plugins {
 public:
  /// Before any option whose reader needs the registry. This object must not move until the line is
  /// parsed.
  void declare(CommandLine& line);
  /// A relative path starts in the working directory. A file that it has already is ignored.
  void load(const std::string& path);
  /// Lets specs name the algorithms that are linked into the program, which may follow a wrapper.
  void add_names_from(std::span<const std::string> command);

  /// Verifies a sample of cases for each loaded algorithm: a few small teams, and one of `cores`,
  /// or of `most_checked_cores`. It tries the candidates, and the values in `specs`, each of which
  /// may begin with `OP=`. An empty `chip` is this machine. Throws at a fault.
  void check(const std::string& chip, const std::vector<std::string>& settings, int cores,
             const std::vector<std::string>& specs) const;
  /// Null if there is no plug-in.
  [[nodiscard]] std::unique_ptr<CrashGuard> guard() const;

  [[nodiscard]] const collectives::Registry& registry() const { return algorithms_->registry(); }
  /// Absolute.
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  /// Each of the plug-ins' algorithms, for each of its collectives.
  [[nodiscard]] const auto& loaded() const { return loaded_; }
  /// Such as " --plugin libmy_tree.so", for a command that a message suggests.
  [[nodiscard]] const std::string& options() const { return options_; }

  /// The largest team that `check` verifies.
  static constexpr int most_checked_cores = 256;

 private:
  std::shared_ptr<collectives::plugins::UserAlgorithms> algorithms_ =
      std::make_shared<collectives::plugins::UserAlgorithms>();
  std::vector<std::string> paths_;
  std::vector<std::pair<collectives::Op, collectives::Choice>> loaded_;
  std::string options_;
};

NamedChip named_chip(const std::string& chip, const std::vector<std::string>& settings);

}  // namespace tilecast::cli
