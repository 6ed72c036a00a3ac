#include "emulator/count/instrument.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/host/counters.hpp"
#include "emulator/count/assembly.hpp"
#include "emulator/count/blocks.hpp"
#include "emulator/count/condition_codes.hpp"
#include "emulator/count/library_calls.hpp"

namespace tilecast::emulator::count {
namespace {

using base::Counters;
using Flow = Line::Flow;
using Kind = Line::Kind;

/// An addition to memory takes up to 6 cycles, and a round of a short loop only 1. So such a loop
/// is written several times in a row, and each copy has its own counters.
constexpr int copies_of_short_loop = 4;
constexpr int longest_short_loop = 16;

std::string counter_at(std::size_t offset) {
  return "%fs:" + std::to_string(Counters::offset + offset);
}

/// Adds to a counter with `steps`, which add to %rax, and leaves all registers and condition codes
/// as they were. A function may keep data in the 128 bytes below the stack pointer.
std::string add_without_trace(const std::string& counter, const std::string& steps) {
  return "\tleaq -128(%rsp), %rsp\n\tpushq %rax\n\tmovq " + counter + ", %rax\n" + steps +
         "\tmovq %rax, " + counter + "\n\tpopq %rax\n\tleaq 128(%rsp), %rsp\n";
}

/// What counts the bytes of a call such as memcpy, or of the instruction that stands in for it.
std::string count_bytes(const Line& line) {
  const std::string counter = counter_at(offsetof(Counters, bytes));
  std::string code;
  if (line.repeated && (line.name.starts_with("movs") || line.name.starts_with("stos"))) {
    const char size = line.name.back();
    const int bytes = size == 'q' ? 8 : size == 'w' ? 2 : size == 'l' || size == 'd' ? 4 : 1;
    const std::string step = "\tleaq (%rax,%rcx," + std::to_string(bytes) + "), %rax\n";
    return add_without_trace(counter, line.name.starts_with("movs") ? step + step : step);
  }
  for (int pass = library_cost(line).passes; pass > 0; --pass) {
    code += "\taddq %rdx, " + counter + '\n';
  }
  return code;
}

class Writer {
 public:
  explicit Writer(std::string_view assembly)
      : lines_(read_assembly(assembly)),
        live_(live_condition_codes(lines_)),
        counts_(block_counts(lines_, live_)) {}

  std::string write() {
    std::size_t written = 0;
    for (std::size_t last = 0; last < lines_.size(); ++last) {
      const std::size_t first = lines_[last].target.value_or(last);
      if (first < written || !is_short_loop(first, last)) continue;
      while (written < first) write_line(written++);
      write_loop(first, last);
      written = last + 1;
    }
    while (written < lines_.size()) write_line(written++);
    return std::move(text_);
  }

 private:
  /// The last line leads back to the first, and those between do the same wherever they stand.
  [[nodiscard]] bool is_short_loop(std::size_t first, std::size_t last) const {
    int instructions = 0;
    for (std::size_t index = first; index <= last; ++index) {
      const Line& line = lines_[index];
      if (line.kind == Kind::directive || line.kind == Kind::inline_assembly ||
          line.address_taken || line.flow == Flow::call ||
          (line.is_instruction() && ++instructions > longest_short_loop)) {
        return false;
      }
    }
    return first < last;
  }

  void write_loop(std::size_t first, std::size_t last) {
    const auto label_in = [this](int copy, std::size_t index) {
      const std::string name(lines_[index].name);
      return copy % copies_of_short_loop == 0 ? name : name + ".copy" + std::to_string(copy);
    };
    const std::string end = std::string(lines_[first].name) + ".end";
    for (int copy = 0; copy < copies_of_short_loop; ++copy) {
      if (copy > 0) text_ += "\tjmp " + end + "\n\t.p2align 4\n";
      for (std::size_t index = first; index <= last; ++index) {
        const Line& line = lines_[index];
        if (line.kind == Kind::label) {
          text_ += label_in(copy, index) + ":\n";
        } else if (line.target && *line.target >= first && *line.target <= last) {
          write_counting(index);
          text_ += '\t' + std::string(line.name) + ' ' +
                   label_in(*line.target == first ? copy + 1 : copy, *line.target) + '\n';
        } else if (copy == 0 || line.kind != Kind::remark) {
          write_line(index);
        }
      }
    }
    text_ += end + ":\n";
  }

  void write_line(std::size_t index) {
    write_counting(index);
    // clang writes this prefix on a line of its own, of which the GNU assembler warns.
    const Line& line = lines_[index];
    text_ += line.kind == Kind::prefix && line.name == "data16" ? "\t.byte 0x66" : line.text;
    text_ += '\n';
  }

  /// What goes in front of that line.
  void write_counting(std::size_t index) {
    const Line& line = lines_[index];
    std::string code = line.fixed || is_tilecast(line.function) ? "" : count_bytes(line);
    if (counts_[index] != 0) {
      const std::string count = std::to_string(counts_[index]);
      const std::string counter =
          counter_at(additions_++ % Counters::instruction_words * sizeof(std::uint64_t));
      code += live_[index] ? add_without_trace(counter, "\tleaq " + count + "(%rax), %rax\n")
                           : "\taddq $" + count + ", " + counter + '\n';
    }
    if (code.empty()) return;
    text_ += line.intel_syntax ? "\t.att_syntax\n" + code + "\t.intel_syntax noprefix\n" : code;
  }

  std::vector<Line> lines_;
  std::vector<bool> live_;
  std::vector<int> counts_;
  std::size_t additions_ = 0;
  std::string text_;
};

}  // namespace

std::string instrument(std::string_view assembly) {
  return is_from_compiler(assembly) ? Writer(assembly).write() : std::string(assembly);
}

}  // namespace tilecast::emulator::count
