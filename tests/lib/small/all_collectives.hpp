// Every collective of the small configuration against arithmetic, from every root. The plans must
// reach 240 bytes for those with blocks; the others go further, and so into segments.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "tilecast/tilecast.hpp"

namespace tilecast::tests {

class AllCollectives {
 public:
  explicit AllCollectives(Team& world) : world_(world), rank_(world.rank()), size_(world.size()) {}

  /// The name of one that goes wrong, or null.
  const char* run() {
    for (const int count : {1, 7, 15, 60, 250}) {
      count_ = count;
      for (int root = 0; root < size_; ++root) check_vectors(root);
      for (int root = 0; root < size_ && count <= most_in_block; ++root) check_blocks(root);
    }
    return failed_;
  }

 private:
  static constexpr int most_in_block = 60;
  static constexpr int most_cores = 16;

  static int element(int rank, int index) { return 1000 * rank + index; }
  /// Of the first so many ranks' elements.
  static int total(int ranks, int index) { return 500 * ranks * (ranks - 1) + ranks * index; }

  [[nodiscard]] std::size_t length_of(int blocks) const {
    return static_cast<std::size_t>(blocks) * static_cast<std::size_t>(count_);
  }
  std::span<int> input(int blocks) {
    const std::span data = std::span(input_).first(length_of(blocks));
    for (int index = 0; int& each : data) each = element(rank_, index++);
    return data;
  }
  std::span<int> output(int blocks) {
    output_.fill(-1);
    return std::span(output_).first(length_of(blocks));
  }

  void expect(const char* name, std::span<const int> found, const auto& expected) {
    for (int index = 0; const int each : found) {
      if (each != expected(index++)) failed_ = name;
    }
  }

  void check_vectors(int root) {
    const auto sums = [](int ranks) { return [=](int index) { return total(ranks, index); }; };
    std::span data = input(1);
    world_.broadcast(data, root);
    expect("broadcast", data, [&](int index) { return element(root, index); });
    world_.reduce(input(1), data = output(1), sum, root);
    if (rank_ == root) expect("reduce", data, sums(size_));
    if (root > 1) return;
    // The second time in place.
    const auto result = [&] { return root == 0 ? output(1) : input(1); };
    world_.allreduce(input(1), data = result(), sum);
    expect("allreduce", data, sums(size_));
    world_.scan(input(1), data = result(), sum);
    expect("scan", data, sums(rank_ + 1));
    world_.exclusive_scan(input(1), data = result(), sum);
    if (rank_ > 0) expect("exclusive_scan", data, sums(rank_));
    world_.barrier();
  }

  void check_blocks(int root) {
    const int own = rank_ * count_;
    const auto gathered = [&](int index) { return element(index / count_, index % count_); };
    std::span<int> data;
    world_.scatter(input(size_), data = output(1), root);
    expect("scatter", data, [&](int index) { return element(root, own + index); });
    world_.gather(input(1), data = output(size_), root);
    if (rank_ == root) expect("gather", data, gathered);
    if (root > 1) return;
    world_.allgather(input(1), data = output(size_));
    expect("allgather", data, gathered);
    world_.reduce_scatter(input(size_), data = output(1), sum);
    expect("reduce_scatter", data, [&](int index) { return total(size_, own + index); });
    world_.alltoall(input(size_), data = root == 0 ? output(size_) : input(size_));
    expect("alltoall", data, [&](int index) { return gathered(index) + own; });
  }

  Team& world_;
  int rank_;
  int size_;
  int count_ = 0;
  const char* failed_ = nullptr;
  std::array<int, std::size_t{most_cores} * most_in_block> input_{};
  std::array<int, std::size_t{most_cores} * most_in_block> output_{};
};

}  // namespace tilecast::tests
