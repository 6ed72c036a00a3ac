// Proves that a program's loop never ends, if its calls of the library keep their results.
//
// The loop is endless if the registers and the stack come back to the same contents, and the
// program's code on the way is pure (sandbox.hpp). A count of attempts fails the first test, or the
// second if it lies on the heap, and a deadline fails the second. So a failure proves nothing.
//
// It never uses the heap, whose addresses decide the time that an emulated program takes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/host/mappings.hpp"

namespace tilecast::base {

class LoopProver {
 public:
  enum class Verdict : std::uint8_t { open, endless, unknown };

  /// The program calls the library, which has stored nothing yet.
  Verdict program_pauses();
  /// The library returns to the program, and will store nothing more.
  void program_resumes();

 private:
  using Work = void (LoopProver::*)(std::uintptr_t frame);

  void run_below_padding(Work work);
  void compare(std::uintptr_t frame);
  void run_ahead(std::uintptr_t frame);
  bool find_stack(std::uintptr_t frame);

  Verdict verdict_ = Verdict::open;
  Mapping stack_;
  /// The state has come back once, which is cheap to find. It must do so again, with sandboxes.
  bool recurred_ = false;
  bool in_sandbox_ = false;

  // Brent's search for a cycle: each state is compared with the last whose number was a power of 2.
  std::size_t pauses_ = 0;
  std::size_t digest_ = 0;
  std::size_t bytes_hashed_ = 0;
};

}  // namespace tilecast::base
