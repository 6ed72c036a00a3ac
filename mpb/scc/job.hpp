// What each core of an SCC job is told in its environment. Every core runs a Linux of its own, so
// this is all that they have in common when they start.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text/text.hpp"
#include "mpb/scc/geometry.hpp"

namespace tilecast::mpb::scc {

/// Holds four decimal numbers, "FORMAT:NONCE:CORES:MEGAHERTZ".
inline constexpr const char* job_variable = "TILECAST_SCC";
inline constexpr std::uint64_t job_format = 1;

struct Job {
  std::uint64_t nonce = 0;  ///< Tells this job's first words in an MPB from any earlier job's.
  std::uint64_t cores = 0;  ///< Bit n is set if core n takes part. Ranks follow the ids.
  std::uint64_t megahertz = 0;

  friend bool operator==(Job, Job) = default;
};

inline base::Text write_job(const Job& job) {
  return base::Text(job_format, ':', job.nonce, ':', job.cores, ':', job.megahertz);
}

/// Empty unless `write_job` made the text, of a job that the chip can run.
inline std::optional<Job> read_job(std::string_view text) {
  std::string_view rest = text;
  const auto field = [&rest] {
    std::uint64_t number = 0;
    for (; !rest.empty() && rest.front() != ':'; rest.remove_prefix(1)) {
      number = 10 * number + static_cast<std::uint64_t>(rest.front() - '0');
    }
    if (!rest.empty()) rest.remove_prefix(1);
    return number;
  };
  field();
  const Job job{field(), field(), field()};
  // Stray characters, an overflow or another format all fail to give the same text again.
  const bool valid = write_job(job).view() == text && job.nonce != 0 && job.cores != 0 &&
                     std::bit_width(job.cores) <= max_cores && job.megahertz != 0;
  return valid ? std::optional(job) : std::nullopt;
}

}  // namespace tilecast::mpb::scc
