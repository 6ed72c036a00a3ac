// Compares the tree with a search of every byte, over random allocations and releases.
#include "base/memory/first_fit.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>

namespace {

using tilecast::base::FirstFit;

constexpr std::size_t first = 5;
constexpr std::size_t last = 600;

std::array<bool, last> used;

bool is_free(std::size_t offset, std::size_t bytes) {
  return offset + bytes <= last && std::count(&used[offset], &used[offset] + bytes, true) == 0;
}

/// 0 if there is none.
std::size_t search(std::size_t bytes, std::size_t from, std::size_t alignment, bool lowest) {
  std::size_t found = 0;
  for (std::size_t offset = std::max(first, from); offset < last && !(lowest && found != 0);
       ++offset) {
    if (offset % alignment == 0 && is_free(offset, bytes)) found = offset;
  }
  return found;
}

}  // namespace

int main() {
  std::mt19937 random(1);
  FirstFit blocks(first, last);
  std::array<FirstFit::Block, 60> records{};
  for (int turn = 0; turn < 20'000; ++turn) {
    FirstFit::Block& record = records.at(random() % records.size());
    bool right = true;
    if (record.bytes != 0) {
      right = blocks.holds(record.offset, record.bytes) &&
              !blocks.holds(record.offset, record.bytes + 1) &&
              blocks.remove(record.offset) == &record && blocks.remove(record.offset) == nullptr;
      std::fill_n(&used[record.offset], record.bytes, false);
      record = {};
    }
    const bool lowest = random() % 3 != 0;
    const std::size_t bytes = 1 + random() % 24;
    const std::size_t from = lowest ? random() % 2 * random() % last : 0;
    const std::size_t alignment = std::size_t{1} << random() % 4;
    const auto fit =
        lowest ? blocks.lowest_fit(bytes, from, alignment) : blocks.highest_fit(bytes, alignment);
    if (!right || (fit ? fit->offset : 0) != search(bytes, from, alignment, lowest) ||
        (blocks.widest_gap() >= bytes) != (search(bytes, 0, 1, true) != 0)) {
      std::printf("wrong in turn %d\n", turn);
      return 1;
    }
    if (!fit) continue;
    FirstFit::insert(*fit, record);
    std::fill_n(&used[fit->offset], bytes, true);
  }
  return 0;
}
