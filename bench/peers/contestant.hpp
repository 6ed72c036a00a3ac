// What every contestant does with its arguments:
//
//   (none)                          nothing, to time a job's start and end
//   allreduces COUNT                so many checked sums of one double, to time a simulator
//   BATCHES BATCH_US OP:BYTES...    times each cell, and prints "OP BYTES MICROSECONDS"
//
// The name of a `Style` among the cells applies to those after it.
#pragma once

#include <cstdio>
#include <span>
#include <string>

#include "bench/loops/wall_clock.hpp"
#include "bench/results/averages.hpp"

namespace tilecast::bench {

inline Cell parse_cell(const std::string& text) {
  const std::size_t colon = text.find(':');
  return {find_op(text.substr(0, colon)).value(), std::stoul(text.substr(colon + 1))};
}

/// `memory` is for the buffers, if the contestant wants them in a place of its own.
template <Library L>
void compete(L& library, std::span<char* const> words, std::byte* memory = nullptr) {
  if (words.size() < 3) return;
  if (std::string_view(words[1]) == "allreduces") {
    Rounds(library, {Op::allreduce, sizeof(double)}, 1).run(std::stoul(words[2]), Coverage::whole);
    return;
  }
  const Sampling sampling{std::stoi(words[1]), std::stod(words[2])};
  Style style = Style::plain;
  for (const char* word : words.subspan(3)) {
    if (const std::optional<Style> next = named<Style>(style_names, word)) {
      style = *next;
      continue;
    }
    Cell cell = parse_cell(word);
    cell.style = style;
    Rounds rounds(library, cell, library.size(), memory);
    const double time = median(sample_batches(library, rounds, sampling));
    if (library.rank() == 0) {
      std::printf("%s %zu %.4f\n", std::string(name_of(cell.op)).c_str(), cell.bytes, time);
    }
  }
}

}  // namespace tilecast::bench
