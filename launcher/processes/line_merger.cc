// Buffers each core's output until its line is complete, and adds the tags.
#include "launcher/processes/line_merger.hpp"

#include <algorithm>
#include <utility>

namespace tilecast::launcher {

std::string LineMerger::add(LineSource& source, std::string_view bytes) {
  const std::size_t whole = bytes.rfind('\n') + 1;  // 0 if there is no newline.
  if (whole == 0) {
    source.held += bytes;
    return source.held.size() > longest_whole_line ? flush(source) : "";
  }
  source.held += bytes.substr(0, whole);
  std::string lines = flush(source);
  source.held = bytes.substr(whole);
  return lines;
}

std::string LineMerger::flush(LineSource& source) {
  const std::string held = std::exchange(source.held, {});
  if (held.empty()) return "";
  std::string text = unfinished_ != &source ? end_line() : "";
  for (std::string_view rest = held; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
    if (unfinished_ == nullptr) text += source.tag;
    text += line;
    unfinished_ = line.ends_with('\n') ? nullptr : &source;
    rest.remove_prefix(line.size());
  }
  return text;
}

std::string LineMerger::end_line() {
  return std::exchange(unfinished_, nullptr) != nullptr ? "\n" : "";
}

}  // namespace tilecast::launcher
