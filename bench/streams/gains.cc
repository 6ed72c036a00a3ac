// What streams gain over blocking calls, at any size: in the two examples, and in plain transfers
// of PIECES spans of BYTES each, with no computing.
//
//   tilecast run -n 16 --chip wormhole --one-process bazel-bin/bench/streams/gains lu 384 8
#include <cstdint>
#include <cstdio>
#include <span>
#include <string_view>
#include <tilecast/tilecast.hpp>
#include <vector>

#include "base/text/size.hpp"
#include "examples/lu/lu.hpp"
#include "examples/stencil/stencil.hpp"

namespace {

using examples::Outcome;
using examples::Style;
using tilecast::Team;

constexpr const char* usage =
    "usage: gains lu ORDER PANEL | stencil COLUMNS ROWS | broadcast BYTES PIECES |\n"
    "       send BYTES PIECES\n"
    "PANEL divides ORDER, ROWS is at least 2, and send takes two cores.\n";

Outcome transfer(Team& world, Style style, bool to_all, std::size_t bytes, std::size_t pieces) {
  std::vector<std::uint8_t> piece(bytes);
  const bool sends = world.rank() == 0;
  bool correct = true;
  const auto move_all = [&](auto move) {
    for (std::size_t number = 1; number <= pieces; ++number) {
      const auto mark = static_cast<std::uint8_t>(number);
      if (sends) piece.front() = piece.back() = mark;
      move();
      correct = correct && piece.front() == mark && piece.back() == mark;
    }
  };
  world.barrier();
  const tilecast::Duration start = world.now();
  if (style == Style::streamed) {
    const tilecast::StreamOptions options{.count = bytes * pieces};
    auto stream = to_all  ? world.open_broadcast<std::uint8_t>(0, options)
                  : sends ? world.open_send<std::uint8_t>(1, options)
                          : world.open_recv<std::uint8_t>(0, options);
    move_all([&] { sends ? stream.push(piece) : static_cast<void>(stream.pop(piece)); });
  } else if (to_all) {
    move_all([&] { world.broadcast(piece, 0); });
  } else {
    move_all([&] { sends ? world.send(piece, 1) : static_cast<void>(world.recv(piece, 0)); });
  }
  return examples::outcome(world, world.now() - start, correct);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc == 4 ? argv[1] : "";
  const std::size_t first = argc == 4 ? tilecast::base::parse_size(argv[2]).value_or(0) : 0;
  const std::size_t second = argc == 4 ? tilecast::base::parse_size(argv[3]).value_or(0) : 0;
  const bool known = first > 0 && second > 0 &&
                     ((name == "lu" && first % second == 0) || (name == "stencil" && second > 1) ||
                      name == "broadcast" || name == "send");
  if (!known) {
    std::fputs(usage, stderr);
    return 2;
  }
  return examples::compare_styles(1, argv, [&](Team& world, Style style) {
    if (name == "lu") return examples::lu::solve(world, style, {first, second});
    if (name == "stencil") return examples::stencil::solve(world, style, {first, second});
    return transfer(world, style, name == "broadcast", first, second);
  });
}
