#include "mpb/profile/names.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <thread>

#include "base/hash/scramble.hpp"

namespace tilecast::mpb::profile {

Id NameTable::id_of(const Name& name) {
  const auto find = [&name](std::span<const Name> known) {
    const auto found = std::find_if(known.begin() + reserved_ids, known.end(), [&](const Name& it) {
      return it.is_region == name.is_region && it.line == name.line &&
             std::strcmp(it.text.data(), name.text.data()) == 0 &&
             std::strcmp(it.file.data(), name.file.data()) == 0;
    });
    return found == known.end() ? whole_job : static_cast<Id>(found - known.begin());
  };
  if (const Id id = find(names())) return id;

  while (adding_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  Id id = find(names());
  if (id == whole_job) {
    if (name.is_region ? regions_ == max_regions : added_ - regions_ == max_sites) {
      id = name.is_region ? other_regions : other_sites;
    } else {
      id = static_cast<Id>(reserved_ids + added_);
      names_[id] = name;
      regions_ += name.is_region ? 1 : 0;
      added_.fetch_add(1, std::memory_order_release);
    }
  }
  adding_.clear(std::memory_order_release);
  return id;
}

Id NameCache::site(const Call& call) {
  const std::uint64_t hash =
      base::scramble(reinterpret_cast<std::uintptr_t>(call.name) * base::golden_step +
                     reinterpret_cast<std::uintptr_t>(call.where.file) +
                     (static_cast<std::uint64_t>(call.where.line) << 40U));
  const std::span set = std::span(sites_).subspan(hash % (sites_.size() / 2) * 2, 2);
  for (const Site& known : set) {
    if (known.name == call.name && known.file == call.where.file && known.line == call.where.line) {
      return known.id;
    }
  }
  Name name = {.line = call.where.line};
  std::string_view(call.name).copy(name.text.data(), max_name_bytes);
  std::string_view file = call.where.file != nullptr ? call.where.file : "";
  if (file.size() >= name.file.size()) file.remove_prefix(file.size() - name.file.size() + 1);
  file.copy(name.file.data(), file.size());
  set[1] = set[0];
  set[0] = {call.name, call.where.file, call.where.line, table_.id_of(name)};
  return set[0].id;
}

Id NameCache::region(std::string_view name) {
  name = name.substr(0, std::min(name.find('\0'), max_name_bytes));
  if (const auto known = regions_.find(name); known != regions_.end()) return known->second;
  Name full = {.is_region = true};
  name.copy(full.text.data(), name.size());
  const Id id = table_.id_of(full);
  if (id != other_regions) regions_.emplace(name, id);
  return id;
}

}  // namespace tilecast::mpb::profile
