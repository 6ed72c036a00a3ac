// A chip as its file describes it. keys.cc names each value and gives its range. The initialisers
// here are the defaults.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mpb/port/chip.hpp"

namespace tilecast::emulator {

using mpb::Picoseconds;
using mpb::Tile;

inline constexpr int max_cores = 16384;

/// In routers. Zeros mean that the grid is fitted to each job.
struct GridSize {
  int columns = 0;
  int rows = 0;
};

struct CoreDescription {
  double clock_mhz = 1000;
  int clock_divider = 0;
  int overhead_cycles = 4;
  int mpb_read_cycles = 0;
  int mpb_write_cycles = 0;
};

struct CombineDescription {
  double integer_cycles = 0;
  double float_cycles = 0;
  double bytes_per_cycle = 0;
};

struct NetworkDescription {
  double clock_mhz = 1000;
  double entry_cycles = 0;
  double hop_cycles = 2;
  double exit_cycles = 0;
  int link_bytes_per_cycle = 16;
  int mpb_bytes_per_cycle = 256;
  std::uint64_t header = 0;
  std::uint64_t packet = 256;
  bool atomics = false;
};

/// The costs of a put, or of a get.
struct DmaCosts {
  int issue_cycles = 20;
  int start_cycles = 30;
  double bytes_per_cycle = 0;
};

struct DmaDescription {
  int ports = 0;
  DmaCosts put;
  DmaCosts get;
};

struct CacheDescription {
  std::uint64_t size = 0;
  int ways = 4;
  std::uint64_t reserved = 0;
  int cycles = 1;
};

struct MemoryDescription {
  std::vector<Tile> controllers;
  double clock_mhz = 1000;
  int bytes_per_cycle = 256;
  int latency_cycles = 0;
  int read_core_cycles = 0;
  int write_core_cycles = 0;
};

struct OffloadDescription {
  int issue_factor = 0;
  int integer_factor = 1;
  int float_factor = 1;
};

/// The link to the other chips of a cluster.
struct LinkDescription {
  double latency_ns = 1000;
  double bytes_per_ns = 10;
};

struct Description {
  int format = 1;
  std::string name = "custom";
  mpb::Topology::Kind topology = mpb::Topology::Kind::mesh;
  GridSize grid;
  std::vector<int> empty_columns;
  std::vector<int> empty_rows;
  int cores_per_tile = 1;
  std::uint64_t mpb = 8192;
  std::uint64_t line = 32;

  CoreDescription core;
  CombineDescription combine;
  NetworkDescription network;
  DmaDescription dma;
  CacheDescription l1;
  CacheDescription l2;
  MemoryDescription memory;
  OffloadDescription offload;
  LinkDescription link;
};

// What follows throws std::invalid_argument, with a message for the user.

/// The built-in chip of that name, or else the file; then each KEY=VALUE of `overrides`.
Description load_chip(const std::string& name_or_file,
                      const std::vector<std::string>& overrides = {});
/// `origin` names the text in messages.
Description parse_chip(std::string_view text, const std::string& origin,
                       const std::vector<std::string>& overrides = {});
/// A chip file with every key, from which `parse_chip` makes the same chip.
std::string print_chip(const Description& chip);
std::string_view topology_name(mpb::Topology::Kind topology);
/// Reads "X,Y:X,Y".
std::vector<Tile> parse_tiles(std::string_view text);

}  // namespace tilecast::emulator
