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

inline constexpr int max_cores = 262144;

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

/// What the program's own computation costs.
struct ComputeDescription {
  double instruction_cycles = 1;
  int call_instructions = 48;
  double flop_cycles = 1;
  double bytes_per_cycle = 8;
};

struct CombineDescription {
  double integer_cycles = 0;
  double float_cycles = 0;
  double bytes_per_cycle = 0;
};

enum class NetworkModel : std::uint8_t { packet, flit };
/// The network of a one-way torus that a transfer takes unless it names one.
enum class NetworkChoice : std::uint8_t { shorter, first, second };

struct NetworkDescription {
  NetworkModel model = NetworkModel::packet;
  NetworkChoice choice = NetworkChoice::shorter;
  double clock_mhz = 1000;
  double entry_cycles = 0;
  double hop_cycles = 2;
  double exit_cycles = 0;
  int link_bytes_per_cycle = 16;
  int mpb_bytes_per_cycle = 256;
  std::uint64_t header = 0;
  std::uint64_t packet = 256;
  bool tile_links = false;
  int credit_cycles = 1;
  bool atomics = false;
  bool multicast = false;
  int backoff_cycles = 64;
};

/// The routers of the flit model.
struct FlitDescription {
  int request_channels = 2;
  int answer_channels = 2;
  int buffer_flits = 16;
  int pool_flits = 0;
  int run_flits = 1;
  int open_requests = 0;
};

/// The costs of a put, or of a get.
struct DmaCosts {
  int issue_cycles = 20;
  int turn_cycles = 0;
  int start_cycles = 30;
  double bytes_per_cycle = 0;
};

struct DmaDescription {
  int ports = 0;
  int setup_cycles = 0;
  DmaCosts put;
  DmaCosts get;
  double reply_bytes_per_cycle = 0;
  double ack_bytes_per_cycle = 0;
};

struct CacheDescription {
  std::uint64_t size = 0;
  int ways = 4;
  std::uint64_t reserved = 0;
  int cycles = 1;
};

struct MemoryDescription {
  std::uint64_t size = 0;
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
  std::vector<Tile> dead_tiles;
  std::vector<Tile> dead_links;  ///< Two routers for each.
  int cores_per_tile = 1;
  std::uint64_t mpb = 8192;
  std::uint64_t line = 32;

  CoreDescription core;
  ComputeDescription compute;
  CombineDescription combine;
  NetworkDescription network;
  FlitDescription flit;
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
