#include "collectives/plugins/user_algorithms.hpp"

#include <stdexcept>

#include "collectives/plugins/declarations.hpp"
#include "collectives/plugins/modules.hpp"

namespace tilecast::collectives::plugins {

template <class Read>
void UserAlgorithms::add_all(const std::string& origin, const Read& read) {
  try {
    for (const Declaration& declaration : read()) add(declaration);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(origin + ' ' + error.what());
  }
}

void UserAlgorithms::add_linked() {
  add_all("the program", [] { return read_declarations(linked_section()); });
}

void UserAlgorithms::add_plugin(const std::string& path) {
  add_all("the plug-in " + path, [&] { return read_declarations(plugin_section(path)); });
}

void UserAlgorithms::add_names(std::string_view section, const std::string& program) {
  add_all("the program " + program, [&] {
    std::vector<Declaration> declarations = read_declarations(section);
    for (Declaration& declaration : declarations) {
      declaration.shape = [](const algorithm::Problem&) { return algorithm::Shape{.steps = 1}; };
      declaration.step = [](const algorithm::Problem&, int, algorithm::Index, algorithm::Step&) {};
      declaration.why_unsupported = nullptr;
    }
    return declarations;
  });
}

void UserAlgorithms::add(const Declaration& declaration) {
  const std::string start = "cannot add '" + std::string(declaration.name.data()) + "': ";
  if (declaration.shape == nullptr || declaration.step == nullptr) {
    throw std::invalid_argument(start + "it needs both a shape and a step");
  }
  const Adapter& adapter = adapters_.emplace_back(declaration, on_fault_);
  if (const char* const reason = registry_.add(adapter.algorithm()); reason != nullptr) {
    adapters_.pop_back();
    throw std::invalid_argument(start + reason);
  }
}

}  // namespace tilecast::collectives::plugins
