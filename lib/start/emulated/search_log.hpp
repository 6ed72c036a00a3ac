// The world's searches in a job with a process for each core. The first core to need one makes it,
// and the others read its result. Which core that is changes neither a plan nor an emulated time.
#pragma once

#include <cstddef>
#include <span>

#include "collectives/planner/planner.hpp"

namespace tilecast::emulated {

class SearchLog final : public collectives::SharedSearches {
 public:
  /// All the job's processes have `memory`, which begins as zeros. Once it is full, each core makes
  /// further searches for itself.
  explicit SearchLog(std::span<std::byte> memory);

  collectives::Decision search(const collectives::Query& query) override;

 private:
  struct Header;
  struct Entry;

  Header* header_;
  std::span<Entry> entries_;
};

}  // namespace tilecast::emulated
