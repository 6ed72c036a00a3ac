// Gives each core on a fiber its own global and static variables, at their usual addresses. A
// core's values are put in place while it runs, and lie in its image meanwhile. Short runs of
// variables are copied, and the pages of long ones are mapped.
//
// The simulation kernel runs with whatever values are in place, and its stores to them are lost. So
// it must have no variables of its own but those of base/host/process_wide.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/mapping/fork_copy.hpp"
#include "base/mapping/reservation.hpp"
#include "base/mapping/sparse_memory.hpp"
#include "emulator/hosts/fibers.hpp"
#include "lib/start/statics/module.hpp"

namespace tilecast::hosted {

class CoreVariables final : public emulator::CoreSwitch {
 public:
  /// At most one exists. The cores begin with the values that are in place when the first of them
  /// runs, and those come back when it is destroyed. `modules` begin with the program.
  CoreVariables(std::span<const LoadedModule> modules, std::size_t cores);
  CoreVariables(const CoreVariables&) = delete;
  CoreVariables& operator=(const CoreVariables&) = delete;
  ~CoreVariables();

  /// Null if the cores are processes, or share their variables.
  static CoreVariables* in_use();

  void resuming(int core) override;
  void suspended(int core) override;

  /// From now on, the running core's image of the program is `pages` of `memory`, which hold zeros.
  void move_program_image(base::SparseMemory& memory, std::span<std::byte> pages);

 private:
  /// Offsets in a module's pages.
  struct Run {
    std::size_t first = 0;
    std::size_t bytes = 0;
  };
  struct SwappedModule {
    LoadedModule loaded;
    std::span<std::byte> pages;
    std::size_t offset = 0;  ///< Of its image, in a core's part of `images_`.
    std::vector<Run> copied = {};
    std::vector<Run> mapped = {};
  };
  struct Image {
    base::SparseMemory* memory = nullptr;
    std::byte* first = nullptr;
  };

  /// What the C library keeps for a program: the places of `getopt`, and the random generators.
  struct LibraryState {
    int error = 0;
    int next_argument = 1;
    char* argument = nullptr;
    std::array<unsigned short, 3> rand48 = {};
    char* random = nullptr;
    std::array<std::int32_t, 32> first_random = {};  ///< As large as the library's own.
  };
  struct Core {
    Image program = {};  ///< Empty until the core first runs.
    bool moved = false;  ///< Its image of the program holds the copied runs too.
    LibraryState library = {};
  };

  void add(const LoadedModule& module, std::span<const LoadedModule> all);
  [[nodiscard]] Image image_of(std::size_t part, const SwappedModule& module);
  /// Calls `visit(in_place, kept, bytes)` for each copied run.
  template <class Visit>
  void for_each_copied(std::size_t part, Visit visit);
  void save_copied(std::size_t part);
  void begin(std::size_t core);
  void swap_in(std::size_t part);

  void before_fork();

  std::vector<SwappedModule> modules_;
  std::vector<Core> cores_;  ///< The last stands for the values that all begin with.
  std::shared_ptr<base::SparseMemory> images_;
  /// Each core's copied runs, end to end. In its image they would take more pages, and those of all
  /// cores would use the same few sets of the host's cache.
  std::optional<base::Reservation> packed_;
  std::size_t packed_bytes_ = 0;  ///< For each core.
  std::size_t running_ = 0;
  std::size_t mapped_ = SIZE_MAX;  ///< Whose long runs are in place.
  bool warned_ = false;
  char* own_random_ = nullptr;
  std::list<base::ForkCopy> fork_copies_;
};

}  // namespace tilecast::hosted
