// Voltage and frequency. A domain is a square of four tiles, and its lowest rank is its master.
// Every port records the settings; a clock changes only where the port has such a control.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/core_ids.hpp"
#include "lib/rcce/session.hpp"
#include "mpb/scc/geometry.hpp"

RCCE_COMM RCCE_P_COMM;
int* RC_COREID = nullptr;
int RC_MY_COREID = 0;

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

/// A host has no tiles, so its cores stand where their ids would on an SCC.
int domain_of(int rank, void* /*aux*/ = nullptr) {
  const mpb::Chip& chip = backend().chip();
  const bool host = chip.topology.kind == mpb::Topology::Kind::shared_memory;
  const mpb::Tile tile =
      host ? mpb::scc::tile_of(RC_COREID[rank]) : chip.tiles[static_cast<std::size_t>(rank)];
  return tile.y / 2 * (((host ? mpb::scc::columns : chip.topology.columns) + 1) / 2) + tile.x / 2;
}

void read_core_ids() {
  const auto count = static_cast<std::size_t>(cores());
  RC_COREID = static_cast<int*>(lib::reserve_private(backend(), count * sizeof(int)));
  const char* rest = std::getenv(core_ids_variable);
  for (int rank = 0; rank < cores(); ++rank) {
    char* end = nullptr;
    const long id = rest != nullptr ? std::strtol(rest, &end, 10) : rank;
    RC_COREID[rank] = rest != nullptr && end == rest ? rank : static_cast<int>(id);
    rest = end;
  }
  RC_MY_COREID = RC_COREID[self()];
}

int least_level(int divider) {
  const auto* level = std::find_if(most_megahertz.begin(), most_megahertz.end(),
                                   [=](int most) { return most * divider >= source_megahertz; });
  return static_cast<int>(level - most_megahertz.begin());
}

bool is_master() { return RCCE_power_domain_master() == self(); }

void set_divider(int divider) {
  domain.divider = divider;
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

void init_power_domain() {
  read_core_ids();
  RCCE_P_COMM = same_color(domain_of, nullptr);
}

}  // namespace tilecast::rcce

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
  if (least_level(divider) > domain.level)
    return return_error(Topic::rpc, RCCE_ERROR_FREQUENCY_EXCEEDED);
  if (is_master()) set_divider(divider);
  set_result(new_divider, divider);
  return RCCE_SUCCESS;
}
