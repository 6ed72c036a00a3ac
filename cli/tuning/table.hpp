// A tuning table: the file that `tilecast tune` writes and `--tuning` reads. docs/tuning.md
// describes it. Whatever is wrong throws std::invalid_argument, with the file and the line.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/operations/operations.hpp"
#include "collectives/registry/registry.hpp"
#include "emulator/chip/keys.hpp"

namespace tilecast::cli {

struct TunedPoint {
  collectives::Op op = collectives::Op::barrier;
  int cores = 1;
  std::uint64_t bytes = 0;

  friend std::strong_ordering operator<=>(const TunedPoint&, const TunedPoint&) = default;
  friend bool operator==(const TunedPoint&, const TunedPoint&) = default;
};

struct TunedSpec {
  std::string spec;
  std::string remark = {};  ///< A comment on its line.
};

struct TableEntry {
  std::string spec;
  std::string origin;  ///< Its file and line.
};

class TuningTable {
 public:
  static constexpr int format = 1;
  /// For one core count. They reach the cores in an environment variable, which holds 128 KiB.
  static constexpr std::size_t most_points = 1000;

  /// Its specs name algorithms of `registry`, which must outlive it.
  static TuningTable load(const std::string& path, const collectives::Registry& registry);
  /// `origin` names the text in messages.
  static TuningTable parse(std::string_view text, const std::string& origin,
                           const collectives::Registry& registry = collectives::builtin_registry);
  static std::string print(const emulator::Description& chip, bool offload,
                           const std::map<TunedPoint, TunedSpec>& points);

  /// Throws unless the table was made for this chip, and for this choice of `--progress`.
  void require_for(const emulator::Description& chip, bool offload) const;
  /// Its parts of `lib::Settings::algorithms`, for a job of so many cores.
  [[nodiscard]] std::vector<std::string> algorithms_for(int cores) const;

  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] const std::map<TunedPoint, TableEntry>& entries() const { return entries_; }
  [[nodiscard]] const collectives::Registry& registry() const { return *registry_; }
  [[nodiscard]] std::set<int> core_counts() const;

 private:
  void read(const emulator::Entry& entry);
  void read_point(const emulator::Entry& entry);

  std::string origin_;
  const collectives::Registry* registry_ = nullptr;
  bool offload_ = false;
  std::vector<emulator::Entry> chip_;  ///< The keys in which a job's chip must agree.
  std::map<TunedPoint, TableEntry> entries_;
};

/// The help of `--tuning`, and the error for a table without an emulated chip.
inline constexpr const char* tuning_help = "Let auto follow this table from 'tilecast tune'.";
inline constexpr const char* tuning_needs_chip =
    "--tuning needs the --chip that the table was made for";

}  // namespace tilecast::cli
