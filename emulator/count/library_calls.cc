#include "emulator/count/library_calls.hpp"

#include <array>
#include <string_view>

namespace tilecast::emulator::count {
namespace {

struct Function {
  std::string_view name;
  int for_double;
  int for_float;
};

/// The instructions that glibc 2.36 executes on x86-64: callgrind's mean for 64 arguments from 0.1
/// to 10, or to 1 where that is the limit, to the nearest 5. A few stand for their like.
constexpr std::array<Function, 42> libm = {{
    {"sin", 90, 40},    {"cos", 95, 35},         {"sincos", 140, 75},  {"tan", 95, 100},
    {"asin", 65, 50},   {"acos", 70, 60},        {"atan", 70, 65},     {"atan2", 150, 135},
    {"sinh", 130, 130}, {"cosh", 70, 65},        {"tanh", 120, 120},   {"asinh", 90, 80},
    {"acosh", 80, 80},  {"atanh", 105, 110},     {"exp", 55, 35},      {"exp2", 45, 30},
    {"exp10", 130, 40}, {"expm1", 85, 90},       {"log", 55, 40},      {"log2", 55, 40},
    {"log10", 90, 80},  {"log1p", 75, 80},       {"pow", 130, 70},     {"sqrt", 10, 10},
    {"cbrt", 135, 125}, {"hypot", 60, 30},       {"erf", 105, 95},     {"erfc", 165, 145},
    {"fmod", 85, 85},   {"remainder", 110, 120}, {"lgamma", 145, 130}, {"tgamma", 475, 410},
    {"floor", 5, 5},    {"ceil", 5, 5},          {"round", 25, 25},    {"lround", 30, 30},
    {"fmax", 10, 10},   {"fmin", 10, 10},        {"ldexp", 50, 50},    {"frexp", 25, 25},
    {"modf", 25, 25},   {"trunc", 5, 5},
}};

constexpr int instructions_to_begin_copy = 15;

/// Without what glibc adds to the name of a checked or a vector version.
std::string_view plain_name(std::string_view symbol) {
  if (symbol.starts_with("_ZGV")) return symbol.substr(symbol.rfind('_') + 1);
  if (symbol.starts_with("__mem") && symbol.ends_with("_chk")) {
    return symbol.substr(2, symbol.size() - 6);
  }
  return symbol;
}

}  // namespace

CallCost library_cost(const Line& line) {
  if (line.target || (line.flow != Line::Flow::call && line.flow != Line::Flow::jump)) return {};
  const std::string_view name = plain_name(line.symbol);
  if (name == "memset") return {instructions_to_begin_copy, 1};
  if (name == "memcpy" || name == "memmove" || name == "mempcpy") {
    return {instructions_to_begin_copy, 2};
  }
  for (const Function& function : libm) {
    if (!name.starts_with(function.name)) continue;
    const std::string_view suffix = name.substr(function.name.size());
    if (suffix.empty() || suffix == "l") return {function.for_double};
    if (suffix == "f") return {function.for_float};
  }
  return {};
}

}  // namespace tilecast::emulator::count
