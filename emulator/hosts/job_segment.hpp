// The memory that the launcher of an emulated job shares with its processes. With a process for
// each core, it holds their command buffers and MPBs, and the kernel runs in the launcher. With one
// process, the kernel runs in that process, and the segment holds the job and its statistics.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "base/mapping/segment.hpp"
#include "emulator/hosts/fibers.hpp"
#include "emulator/hosts/handoff.hpp"
#include "emulator/job/job.hpp"

namespace tilecast::emulator {

class JobSegment {
 public:
  static JobSegment create(const Job& job, bool observed, bool one_process);
  static JobSegment adopt(int descriptor);

  [[nodiscard]] int descriptor() const { return segment_.descriptor(); }
  /// Both results point into the segment.
  [[nodiscard]] PortConfig port_config() const;
  [[nodiscard]] StatusView status_view() const;

  // With a process for each core.
  [[nodiscard]] Handoff& handoff(int core) const;
  [[nodiscard]] CommandBuffer command_buffer(int core) const;
  [[nodiscard]] std::byte* mpb(int core) const;
  /// Where the cores' planners share their results. It begins as zeros.
  [[nodiscard]] std::span<std::byte> searches() const;
  [[nodiscard]] std::byte* shared_memory(std::size_t bytes) const {
    return segment_.extension(bytes);
  }

  // With one process.
  [[nodiscard]] Job job() const;
  void store_statistics(const Statistics& statistics) const;
  /// Empty until `store_statistics`.
  [[nodiscard]] std::optional<Statistics> statistics() const;

 private:
  struct Header;

  explicit JobSegment(base::Segment segment) : segment_(std::move(segment)) {}
  [[nodiscard]] Header& header() const;
  template <class T>
  [[nodiscard]] T* at(std::size_t offset) const {
    return reinterpret_cast<T*>(segment_.data() + offset);
  }

  base::Segment segment_;
};

}  // namespace tilecast::emulator
