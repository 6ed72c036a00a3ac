// Reads the x86-64 assembly that gcc and clang write, as far as counting needs it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tilecast::emulator::count {

struct Line {
  enum class Kind : std::uint8_t {
    remark,  ///< A comment, a source position, an alignment, or a label that only a debugger needs.
    directive,
    label,
    prefix,  ///< Of the next instruction.
    instruction,
    inline_assembly,  ///< The program's own, which is left as it is.
  };
  /// Where control goes from an instruction.
  enum class Flow : std::uint8_t { next, call, branch, jump, stop };

  [[nodiscard]] bool is_instruction() const { return kind == Kind::instruction; }

  std::string_view text;
  Kind kind = Kind::remark;
  Flow flow = Flow::next;
  std::string_view name;  ///< A label's, or the mnemonic.
  std::string_view operands;
  std::string_view symbol;            ///< What a call, branch or jump names, if anything.
  std::optional<std::size_t> target;  ///< The line of that symbol, if this file defines it.
  std::string_view function;          ///< The one that the line lies in.
  bool repeated = false;              ///< It has the prefix `rep`.
  bool fixed = false;                 ///< Nothing may be put in front of this instruction.
  bool address_taken = false;         ///< More than this file's branches may lead to this label.
  bool intel_syntax = false;
};

/// Compilers begin by naming their source file.
bool is_from_compiler(std::string_view assembly);

/// The lines refer to the text.
std::vector<Line> read_assembly(std::string_view assembly);

inline bool is_local(std::string_view label) { return label.starts_with(".L"); }

}  // namespace tilecast::emulator::count
