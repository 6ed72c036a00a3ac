// Gives ids to call sites and regions. Their number is limited, so that a program that makes up
// names as it runs cannot make the profile grow.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "mpb/port/call.hpp"
#include "mpb/profile/profile.hpp"

namespace tilecast::mpb::profile {

/// Processes may share it, and zeros are an empty table.
class NameTable {
 public:
  /// Adds the name if it is new. In a full table it gets `other_sites` or `other_regions`.
  Id id_of(const Name& name);
  /// By id. The reserved ones are empty.
  [[nodiscard]] std::span<const Name> names() const {
    return std::span(names_).first(reserved_ids + added_.load(std::memory_order_acquire));
  }

 private:
  std::atomic_flag adding_;
  std::atomic<std::size_t> added_;  ///< Raised with release, once the name is complete.
  std::size_t regions_ = 0;
  std::array<Name, max_ids> names_;
};

/// One process's cache of the table, whose own search is linear.
class NameCache {
 public:
  explicit NameCache(NameTable& table) : table_(table) {}

  /// The call's strings must last, since it knows them by their addresses.
  Id site(const Call& call);
  Id region(std::string_view name);

 private:
  struct Site {
    const char* name = nullptr;
    const char* file = nullptr;
    int line = 0;
    Id id = whole_job;
  };

  NameTable& table_;
  std::array<Site, 4096> sites_;  ///< Two for each hash, the newer first.
  std::map<std::string, Id, std::less<>> regions_;
};

}  // namespace tilecast::mpb::profile
