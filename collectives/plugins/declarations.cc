#include "collectives/plugins/declarations.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <stdexcept>
#include <string>

namespace tilecast::collectives::plugins {
namespace {

using algorithm::detail::DeclaredParameter;

template <class... Words>
[[noreturn]] void refuse(const Words&... words) {
  throw std::invalid_argument(std::string(base::Text(words...).view()));
}

/// A name must survive a spec, a command line, a table and a file of results.
std::string_view checked_name(std::span<const char> field, const char* owner) {
  const std::string_view name(field.begin(), std::ranges::find(field, '\0'));
  const auto is_letter = [](char each) { return (each | ' ') >= 'a' && (each | ' ') <= 'z'; };
  const auto is_allowed = [&](char each) {
    return is_letter(each) || (each >= '0' && each <= '9') || each == '-' || each == '_';
  };
  if (name.empty() || name.size() == field.size() || !is_letter(name.front()) ||
      !std::ranges::all_of(name, is_allowed)) {
    refuse("has ", owner, " named '", name, "'; a name is a letter, and up to ", field.size() - 2,
           " more letters, digits, '-' and '_'");
  }
  return name;
}

/// Returns the number of its candidates.
std::size_t check_parameter(std::string_view owner, const DeclaredParameter& parameter) {
  const base::Text start("gives '", owner, "' the parameter ", parameter.name.data());
  if (parameter.least < 1 || parameter.most < parameter.least) {
    refuse(start, " from ", parameter.least, " to ", parameter.most,
           "; its range must begin at 1 or above, and not be empty");
  }
  std::size_t count = 0;
  for (const int value : parameter.candidates) {
    if (value == 0) continue;
    if (value < parameter.least || value > parameter.most) {
      refuse(start, " with the candidate ", value, ", outside its range");
    }
    ++count;
  }
  return std::max<std::size_t>(count, 1);
}

void check(const Declaration& declaration) {
  const std::string_view name = checked_name(declaration.name, "an algorithm");
  if (name == "auto" || name == "all") refuse("cannot add '", name, "': its name is taken");
  constexpr std::uint32_t known = (2U << static_cast<unsigned>(Op::exclusive_scan)) - 1;
  if (declaration.collectives == 0 || declaration.collectives > known) {
    refuse("does not say which collectives '", name, "' serves");
  }
  std::set<std::string_view> taken = {"chunk", "zero-copy"};
  std::size_t combinations = 1;
  bool ended = false;
  for (const DeclaredParameter& parameter : declaration.parameters) {
    if (parameter.name.front() == '\0') {
      ended = true;
      continue;
    }
    if (ended) refuse("gives '", name, "' a parameter without a name");
    if (!taken.insert(checked_name(parameter.name, "a parameter")).second) {
      refuse("gives '", name, "' the parameter ", parameter.name.data(), ", whose name is taken");
    }
    combinations *= check_parameter(name, parameter);
  }
  if (combinations > algorithm::most_candidates) {
    refuse("gives '", name, "' ", combinations, " combinations of candidates, and the limit is ",
           algorithm::most_candidates);
  }
}

}  // namespace

std::vector<Declaration> read_declarations(std::string_view section) {
  std::vector<Declaration> declarations;
  for (; !section.empty(); section.remove_prefix(sizeof(Declaration))) {
    std::uint32_t version = 0;
    std::memcpy(&version, section.data(), std::min(section.size(), sizeof(version)));
    if (version != algorithm::detail::version) {
      refuse("was built with version ", version, " of <tilecast/algorithm.hpp>, and this tilecast ",
             "has version ", algorithm::detail::version, "; rebuild it");
    }
    if (section.size() < sizeof(Declaration)) refuse("has a damaged list of algorithms");
    Declaration& declaration = declarations.emplace_back();
    std::memcpy(&declaration, section.data(), sizeof(Declaration));
    check(declaration);
  }
  std::ranges::sort(declarations, {}, [](const Declaration& each) {
    return std::pair(std::string_view(each.name.data()), each.collectives);
  });
  return declarations;
}

}  // namespace tilecast::collectives::plugins
