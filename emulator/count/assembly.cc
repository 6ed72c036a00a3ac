#include "emulator/count/assembly.hpp"

#include <algorithm>
#include <initializer_list>
#include <unordered_map>
#include <unordered_set>

namespace tilecast::emulator::count {
namespace {

using Kind = Line::Kind;
using Flow = Line::Flow;
using Labels = std::unordered_set<std::string_view>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t;"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

/// Removes what comes before the first of `ends` from the text, and that character too.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// From `f`, `f@PLT`, `*f@GOTPCREL(%rip)` or `[QWORD PTR f@GOTPCREL[rip]]`.
std::string_view symbol_in(std::string_view operands) {
  if (contains(operands, "@GOTPCREL")) {
    operands = operands.substr(0, operands.find('@'));
    return operands.substr(operands.find_last_of("*[ +") + 1);
  }
  if (operands.find_first_of("*[ ") != std::string_view::npos) return {};
  return operands.substr(0, operands.find('@'));
}

Flow flow_of(std::string_view mnemonic) {
  if (mnemonic.starts_with("call")) return Flow::call;
  if (mnemonic.starts_with("jmp")) return Flow::jump;
  if (mnemonic.starts_with('j')) return Flow::branch;
  return mnemonic.starts_with("ret") || mnemonic == "ud2" ? Flow::stop : Flow::next;
}

void read_instruction(std::string_view statement, Line& line) {
  line.kind = Kind::prefix;
  while (!statement.empty() && line.kind == Kind::prefix) {
    line.name = take_until(statement, " \t;");
    statement = trimmed(statement);
    line.repeated |= line.name == "rep";
    if (!is_among(line.name, {"rep", "repe", "repz", "repne", "repnz", "lock", "notrack", "bnd",
                              "data16", "addr32", "rex64", "cs", "xacquire", "xrelease"})) {
      line.kind = Kind::instruction;
    }
  }
  line.operands = statement;
  line.flow = flow_of(line.name);
  if (line.flow != Flow::next) line.symbol = symbol_in(statement);
  // The linker rewrites the call for a thread-local variable together with what comes before it.
  line.fixed =
      line.symbol == "__tls_get_addr" || line.name == "endbr64" || line.name.starts_with("nop");
}

void read_statement(Line& line) {
  std::string_view statement = trimmed(line.text.substr(0, line.text.find('#')));
  if (statement.empty()) return;
  if (statement.ends_with(':') && !contains(statement, "\t")) {
    line.kind = Kind::label;
    line.name = statement.substr(0, statement.size() - 1);
  } else if (statement.starts_with('.') || contains(statement, "=")) {
    line.name = take_until(statement, " \t");
    line.operands = trimmed(statement);
    if (!is_among(line.name, {".loc", ".file", ".p2align", ".align"})) line.kind = Kind::directive;
  } else {
    read_instruction(statement, line);
  }
}

void add_local_labels(std::string_view text, Labels& labels) {
  for (std::size_t at = text.find(".L"); at != std::string_view::npos; at = text.find(".L")) {
    text.remove_prefix(at);
    labels.insert(take_until(text, " \t,;:+-*/()[]@"));
  }
}

/// Gives branches their targets, and turns the labels that nothing leads to into remarks.
void link_labels(std::vector<Line>& lines) {
  std::unordered_map<std::string_view, std::size_t> defined;
  Labels branched_to;
  Labels taken;
  bool in_debug_section = false;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Line& line = lines[index];
    if (is_among(line.name, {".section", ".text", ".data", ".bss"})) {
      in_debug_section = line.operands.starts_with(".debug");
    }
    if (in_debug_section || line.kind == Kind::remark) continue;
    if (line.kind == Kind::label) {
      defined.emplace(line.name, index);
    } else if (line.name == ".set" && !contains(line.operands, ".L")) {
      // gcc gives a constructor two names.
      std::string_view operands = line.operands;
      const std::string_view alias = take_until(operands, ",");
      const auto found = defined.find(trimmed(operands));
      if (found != defined.end()) defined.emplace(alias, std::size_t{found->second});
    } else {
      const bool direct = line.flow != Flow::call && is_local(line.symbol);
      add_local_labels(line.text, direct ? branched_to : taken);
    }
  }
  for (Line& line : lines) {
    if (const auto found = defined.find(line.symbol); found != defined.end()) {
      if (!line.symbol.empty()) line.target = found->second;
    }
    if (line.kind != Kind::label) continue;
    line.address_taken = !is_local(line.name) || taken.contains(line.name);
    if (!line.address_taken && !branched_to.contains(line.name)) line.kind = Kind::remark;
  }
}

}  // namespace

bool is_from_compiler(std::string_view assembly) {
  for (int line = 0; line < 4; ++line) {
    if (take_until(assembly, "\n").starts_with("\t.file\t\"")) return true;
  }
  return false;
}

std::vector<Line> read_assembly(std::string_view assembly) {
  std::vector<Line> lines;
  std::string_view function;
  bool intel_syntax = false;
  bool is_inline = false;
  bool after_prefix = false;
  while (!assembly.empty()) {
    Line& line = lines.emplace_back();
    line.text = take_until(assembly, "\n");
    const std::string_view text = trimmed(line.text);
    if (is_among(text, {"#APP", "# Start of file scope inline assembly"})) is_inline = true;
    if (is_among(text, {"#NO_APP", "# End of file scope inline assembly"})) is_inline = false;
    if (!is_inline) {
      read_statement(line);
    } else if (!text.empty() && !text.starts_with('#')) {
      line.kind = Kind::inline_assembly;
    }
    if (line.name == ".intel_syntax") intel_syntax = true;
    if (line.kind == Kind::label && !is_local(line.name)) function = line.name;
    line.function = function;
    line.intel_syntax = intel_syntax;
    line.fixed |= after_prefix;
    if (line.kind != Kind::remark) after_prefix = line.kind == Kind::prefix;
  }
  link_labels(lines);
  return lines;
}

}  // namespace tilecast::emulator::count
