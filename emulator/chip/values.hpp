// The kinds of value that a key may have: how each is read, written and explained.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/chip/description.hpp"

namespace tilecast::emulator {

/// Reads and writes one field of a description.
struct Value {
  std::string allowed;                         ///< Follows "must be".
  std::function<bool(std::string_view)> read;  ///< False if the text is not allowed.
  std::function<std::string()> write;          ///< As TOML.
};

Value integer_value(int& field, int least, int most);
Value truth_value(bool& field);
Value format_value(int& field);
Value real_value(double& field, double least, double most);
/// Zero stands for no limit.
Value rate_value(double& field);
Value size_value(std::uint64_t& field, std::uint64_t least, std::uint64_t most);
Value name_value(std::string& field);
Value topology_value(mpb::Topology::Kind& field);
Value model_value(NetworkModel& field);
Value choice_value(NetworkChoice& field);
Value grid_value(GridSize& field);
Value indices_value(std::vector<int>& field);
Value tiles_value(std::vector<Tile>& field);
Value links_value(std::vector<Tile>& field);

}  // namespace tilecast::emulator
