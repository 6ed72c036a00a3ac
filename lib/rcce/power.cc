// Voltage and frequency. A domain is a square of four tiles, and its lowest rank is its master.
// Every port records the settings; a clock changes only where the port has such a control.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>

#include "lib/rcce/session.hpp"
#include "lib/rcce/shared_memory.hpp"
#include "mpb/scc/geometry.hpp"

RCCE_COMM RCCE_P_COMM;

namespace tilecast::rcce {
namespace {

constexpr int source_megahertz = 1600;
constexpr int least_divider = 2;
constexpr int most_divider = 16;
constexpr int default_divider = 3;
/// By level, from 0.7 to 1.3 V.
constexpr std::array<int, 7> most_megahertz{460, 598, 644, 748, 875, 1024, 1198};
constexpr int default_level = 4;

struct Domain {
  int divider = default_divider;
  int level = default_level;
  int requests = 0;
  bool requested = false;  ///< The last request has not been waited for.
};
Domain domain;

bool is_host() { return backend().chip().topology.kind == mpb::Topology::Kind::shared_memory; }
int columns() { return is_host() ? mpb::scc::columns : backend().chip().topology.columns; }
int rows() { return is_host() ? mpb::scc::rows : backend().chip().topology.rows; }

/// A host has no tiles, so its cores lie where their ids would on an SCC.
mpb::Tile tile_of(int rank) {
  return is_host() ? mpb::scc::tile_of(RC_COREID[rank])
                   : backend().chip().tiles[static_cast<std::size_t>(rank)];
}

int domain_at(mpb::Tile tile) { return tile.y / 2 * ((columns() + 1) / 2) + tile.x / 2; }
int domain_of(int rank, void* /*aux*/ = nullptr) { return domain_at(tile_of(rank)); }

/// What the master of the tile's domain has set.
int divider_at(mpb::Tile tile) {
  for (int rank = 0; rank < cores(); ++rank) {
    if (domain_of(rank) != domain_at(tile)) continue;
    const int divider = shared_header().dividers[static_cast<std::size_t>(rank)];
    return divider != 0 ? divider : default_divider;
  }
  return default_divider;
}

int least_level(int divider) {
  const auto* level = std::find_if(most_megahertz.begin(), most_megahertz.end(),
                                   [=](int most) { return most * divider >= source_megahertz; });
  return static_cast<int>(level - most_megahertz.begin());
}

bool is_master() { return RCCE_power_domain_master() == self(); }

void set_divider(int divider) {
  domain.divider = divider;
  shared_header().dividers[static_cast<std::size_t>(self())] = static_cast<std::uint8_t>(divider);
  for (int i = 0; i < RCCE_P_COMM.size; ++i) {
    backend().clock().set_divider(RCCE_P_COMM.member[i], divider);
  }
}

int check_change(int& divider) {
  if (divider == RCCE_POWER_DEFAULT) divider = default_divider;
  if (divider < least_divider || divider > most_divider) return RCCE_ERROR_FDIVIDER;
  return domain.requested ? RCCE_ERROR_MULTIPLE_RPC_REQUESTS : RCCE_SUCCESS;
}

}  // namespace

void init_power_domain() { RCCE_P_COMM = same_color(domain_of, nullptr); }

}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_power_domain() { return domain_of(self()); }

int RCCE_power_domain_master() {
  backend();
  return RCCE_P_COMM.member[0];
}

int RCCE_power_domain_size() {
  backend();
  return RCCE_P_COMM.size;
}

// The clock must never outrun the voltage: it slows down at once, but speeds up only in the wait.
int RCCE_iset_power(int divider, RCCE_REQUEST* request, int* new_divider, int* new_level) {
  if (request == nullptr) return return_error(Topic::rpc, RCCE_ERROR_RPC_NOT_ALLOCATED);
  if (const int error = check_change(divider)) return return_error(Topic::rpc, error);
  *request = {.serial = ++domain.requests,
              .old_voltage_level = domain.level,
              .new_voltage_level = least_level(divider),
              .old_frequency_divider = domain.divider,
              .new_frequency_divider = divider};
  set_result(new_divider, divider);
  set_result(new_level, request->new_voltage_level);
  if (!is_master()) return RCCE_SUCCESS;
  domain.requested = true;
  if (divider > domain.divider) set_divider(divider);
  return RCCE_SUCCESS;
}

int RCCE_wait_power(RCCE_REQUEST* request) {
  if (request == nullptr) return return_error(Topic::rpc, RCCE_ERROR_RPC_NOT_ALLOCATED);
  if (!is_master()) return RCCE_SUCCESS;
  if (!domain.requested) return return_error(Topic::rpc, RCCE_ERROR_NO_ACTIVE_RPC_REQUEST);
  if (request->serial != domain.requests)
    return return_error(Topic::rpc, RCCE_ERROR_STALE_RPC_REQUEST);
  domain.requested = false;
  domain.level = request->new_voltage_level;
  set_divider(request->new_frequency_divider);
  return RCCE_SUCCESS;
}

int RCCE_set_frequency_divider(int divider, int* new_divider) {
  set_result(new_divider, domain.divider);
  if (const int error = check_change(divider)) return return_error(Topic::rpc, error);
  if (least_level(divider) > domain.level) return return_error(Topic::rpc, RCCE_ERROR_FDIVIDER);
  if (is_master()) set_divider(divider);
  set_result(new_divider, divider);
  return RCCE_SUCCESS;
}

// Weak, since programs also bring a copy of their own.
[[gnu::weak]] void print_dividers() {
  int last_row = rows() - 1;
  for (int rank = 0; rank < cores(); ++rank) last_row = std::max(last_row, tile_of(rank).y);
  std::printf("Dividers by tile:");
  for (int y = 0; y <= last_row; ++y) {
    for (int x = 0; x < columns(); ++x) std::printf(" %d", divider_at({x, y}));
  }
  std::printf("\n");
}
