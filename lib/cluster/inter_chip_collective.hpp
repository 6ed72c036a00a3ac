// One collective across the cluster, as a pipeline of chunks in three stages: up to each chip's
// gateway (its core 0), across the gateways, and down again. The on-chip stages are non-blocking,
// so the next chunk comes up and the previous one goes down while a gateway is busy with this one.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lib/cluster/gateway_collectives.hpp"

namespace tilecast::lib::cluster {

class InterChipCollective {
 public:
  /// `local` has this chip's cores. `link` is null except on the gateway.
  InterChipCollective(TeamState& local, MpiLink* link, const TeamState& cluster, int channel,
                      const Invocation& call);

  void run();

 private:
  struct Chunk {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    std::byte* stage = nullptr;  ///< Working space, where the call needs some.
  };

  [[nodiscard]] Chunk chunk(std::size_t index);
  [[nodiscard]] Pending* up(const Chunk& chunk);
  void across(const Chunk& chunk);
  [[nodiscard]] Pending* down(const Chunk& chunk);
  void copy_out(const Chunk& chunk);

  [[nodiscard]] Pending* begin(collectives::Op op, int root, const std::byte* input,
                               std::byte* output, std::size_t bytes);
  void await(Pending* pending);

  TeamState& local_;
  Backend& backend_;
  const Invocation& call_;
  std::optional<GatewayCollectives> gateway_;
  std::size_t cores_;
  std::size_t all_cores_;
  int chip_;
  int root_chip_;
  int root_core_;
  std::size_t chunk_bytes_ = 1;
  std::size_t stage_bytes_ = 0;
  std::vector<std::byte> stages_;
};

}  // namespace tilecast::lib::cluster
