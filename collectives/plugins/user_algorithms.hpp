// The registry of a job or a command: the library's algorithms, and then the user's. All cores add
// the same ones in the same order, and so plan alike.
#pragma once

#include <list>
#include <string>
#include <string_view>

#include "collectives/plugins/adapter.hpp"
#include "collectives/registry/registry.hpp"

namespace tilecast::collectives::plugins {

/// What cannot be added throws std::invalid_argument, with the file and the cause.
class UserAlgorithms {
 public:
  explicit UserAlgorithms(FaultHandler on_fault = nullptr) : on_fault_(on_fault) {}

  /// Those of the running program.
  void add_linked();
  /// `path` is absolute.
  void add_plugin(const std::string& path);
  /// Those in the section of a program that is not running. Specs can name them, and they have no
  /// steps.
  void add_names(std::string_view section, const std::string& program);

  [[nodiscard]] const Registry& registry() const { return registry_; }
  [[nodiscard]] const std::list<Adapter>& adapters() const { return adapters_; }

 private:
  template <class Read>
  void add_all(const std::string& origin, const Read& read);
  void add(const Declaration& declaration);

  FaultHandler on_fault_;
  std::list<Adapter> adapters_;
  Registry registry_ = builtin_registry;
};

}  // namespace tilecast::collectives::plugins
