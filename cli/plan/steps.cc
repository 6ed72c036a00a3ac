#include "cli/plan/steps.hpp"

#include <algorithm>
#include <iomanip>
#include <string>
#include <vector>

#include "collectives/schedule/block_text.hpp"

namespace tilecast::cli {
namespace {

using collectives::Block;
using collectives::Combine;
using collectives::Receive;
using collectives::Send;

std::string spell(const Block& block) { return std::string(block_text(block).view()); }

/// Such as "1-4, 9".
std::string spell_peers(std::span<const Send> sends) {
  if (sends.front().endpoint.peer == collectives::everyone) return "everyone, by multicast";
  std::vector<int> ranks;
  for (const Send& send : sends) ranks.push_back(send.endpoint.peer);
  std::sort(ranks.begin(), ranks.end());
  std::string text;
  for (std::size_t first = 0, end = 1; first < ranks.size(); first = end++) {
    while (end < ranks.size() && ranks[end] == ranks[end - 1] + 1) ++end;
    text += (first == 0 ? "" : ", ") + std::to_string(ranks[first]);
    if (end - first > 1) text += '-' + std::to_string(ranks[end - 1]);
  }
  return text;
}

std::string spell(const Receive& receive) {
  if (receive.endpoint.peer == collectives::everyone) return "await everyone, by atomic additions";
  const std::string peer = std::to_string(receive.endpoint.peer);
  if (receive.into.bytes == 0) return "await " + peer;
  std::string value =
      receive.endpoint.peer == Receive::local ? spell(receive.source) : "block from " + peer;
  if (receive.stride.piece != 0) {
    value = std::to_string(receive.stride.piece) + " of every " +
            std::to_string(receive.stride.pitch) + " bytes of " + value;
  }
  if (receive.combine == Combine::append) value = spell(receive.operand) + " op " + value;
  if (receive.combine == Combine::prepend) value += " op " + spell(receive.operand);
  return spell(receive.into) + " = " + value;
}

/// The sends of one block make one line.
std::vector<std::string> spell(const collectives::Step& step) {
  std::vector<std::string> lines;
  for (std::span<const Send> rest = step.sends(); !rest.empty();) {
    const Block& block = rest.front().block;
    std::size_t count = 1;
    while (count < rest.size() && rest[count].block == block) ++count;
    lines.push_back((block.bytes == 0 ? "signal " : "send " + spell(block) + " to ") +
                    spell_peers(rest.first(count)));
    rest = rest.subspan(count);
  }
  for (const Receive& receive : step.receives()) lines.push_back(spell(receive));
  return lines;
}

}  // namespace

void print_steps(std::ostream& out, const collectives::Schedule& schedule,
                 const collectives::Problem& problem, int rank, int most) {
  constexpr int width = 8;
  const std::size_t steps = schedule.shape(problem).steps;
  collectives::Step step;
  int printed = 0;
  for (std::size_t index = 0; index < steps; index = std::max(step.next(), index + 1)) {
    schedule.step(problem, rank, index, step);
    const std::vector<std::string> lines = spell(step);
    if (lines.empty()) continue;
    if (printed++ == most) {
      out << std::setw(width) << "..." << "  --steps shows more\n";
      return;
    }
    std::string label = std::to_string(index);
    for (const std::string& line : lines) {
      out << std::setw(width) << label << "  " << line << '\n';
      label.clear();
    }
  }
  if (printed == 0) out << "  nothing\n";
}

}  // namespace tilecast::cli
