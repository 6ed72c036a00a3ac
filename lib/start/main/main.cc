// Under --one-process, runs an RCCE, OpenSHMEM or MPI program once on each core's fiber, from its
// constructors to its exit handlers. For that it takes the place of the C library's functions that
// begin and end a program. In any other process it passes each call on.
#include <setjmp.h>  // NOLINT(modernize-deprecated-headers): <csetjmp> lacks _setjmp.
#include <unistd.h>
#include <array>
#include <span>
#include <stdexcept>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <ios>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "base/host/next_definition.hpp"
#include "lib/start/hosted/process.hpp"
#include "lib/start/statics/core_variables.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-redundant-declaration)
using Main = int(int, char**, char**);
extern "C" {
int __libc_start_main(Main* main, int argc, char** argv, void* init, void* fini, void* loader_fini,
                      void* stack_end);
int __cxa_atexit(void (*function)(void*), void* argument, void* module) noexcept;
void __cxa_finalize(void* module);
[[gnu::weak]] void __asan_init();
}
namespace tilecast::detail {
[[gnu::weak]] int run(Program program);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-redundant-declaration)

namespace tilecast::hosted {
namespace {

/// The modules that each core has to itself: the program, tilecast's libraries, and the libraries
/// that are linked with those. Others may have threads, or own the heap.
std::vector<LoadedModule> own_modules() {
  std::vector<LoadedModule> modules = LoadedModule::all();
  const auto is_shared = [](const LoadedModule& module) {
    if (module.contains(&fiber_core)) return false;
    return std::ranges::none_of(
        std::array{"libmpi_abi.so.1", "libtilecast-shmem.so"},
        [&](const char* ours) { return module.soname() == ours || module.needs(ours); });
  };
  modules.erase(std::remove_if(modules.begin() + 1, modules.end(), is_shared), modules.end());
  return modules;
}

class Program {
 public:
  Program(std::span<const LoadedModule> modules, std::span<char* const> arguments)
      : modules_(modules), words_(arguments.begin(), arguments.end()) {
    for (std::string& word : words_) arguments_.push_back(word.data());
    arguments_.push_back(nullptr);
  }

  /// Returns its exit status.
  int run(Main* main) {
    const auto argc = static_cast<int>(words_.size());
    // `exit` unwinds nothing either.
    if (_setjmp(exited_) != 0) return status_;  // NOLINT(cert-err52-cpp)
    for (const LoadedModule& module : modules_ | std::views::reverse) {
      module.run_constructors(argc, arguments_.data());
    }
    exit(main(argc, arguments_.data(), environ));
  }

  /// A program that is not position-independent names itself by null.
  [[nodiscard]] bool owns(const void* address) const {
    return address == nullptr || std::ranges::any_of(modules_, [&](const LoadedModule& module) {
             return module.contains(address);
           });
  }

  void at_exit(std::function<void(int status)> handler) { handlers_.push_back(std::move(handler)); }

  [[noreturn]] void exit(int status) {
    while (!handlers_.empty()) {
      const std::function<void(int)> handler = std::move(handlers_.back());
      handlers_.pop_back();
      handler(status);
    }
    for (const LoadedModule& module : modules_) module.run_destructors();
    status_ = status & 0xff;
    const bool is_own_fiber = gettid() == process_;
    if (is_own_fiber && !has_announced_failure()) _longjmp(exited_, 1);  // NOLINT(cert-err52-cpp)
    static_cast<void>(std::fflush(nullptr));
    _exit(status_);
  }

 private:
  std::span<const LoadedModule> modules_;
  std::vector<std::string> words_;
  std::vector<char*> arguments_;
  std::vector<std::function<void(int)>> handlers_;
  pid_t process_ = getpid();
  jmp_buf exited_{};
  int status_ = 0;
};

/// Each core has its own, as of any other variable here.
constinit Program* program = nullptr;

/// Null if the caller is not a core, or belongs to a module that the cores share.
Program* program_of(const void* address) {
  return program != nullptr && emulator::running_core != nullptr && program->owns(address)
             ? program
             : nullptr;
}

/// No constructor of the program has run yet.
[[noreturn]] void run_on_each_core(Main* main, std::span<char* const> arguments) {
  const std::ios_base::Init streams;
  const std::vector<LoadedModule> modules = own_modules();
  const auto is_own = [&](auto* function) {
    return std::ranges::any_of(modules, [&](const LoadedModule& module) {
      return module.contains(dlsym(RTLD_DEFAULT, function));
    });
  };
  std::optional<CoreVariables> variables;
  run_all(
      [&](lib::Backend& backend, emulator::Port& port) {
        fiber_core = {&backend, &port};
        Program own(modules, arguments);
        program = &own;
        return own.run(main);
      },
      [&](std::size_t cores) -> emulator::CoreSwitch& {
        if (&__asan_init != nullptr || is_own("malloc")) {
          throw std::runtime_error(
              "--one-process cannot give each core its own variables in a program that has a "
              "sanitizer or a malloc of its own");
        }
        return variables.emplace(modules, cores);
      });
  variables.reset();
  exit(0);  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace
}  // namespace tilecast::hosted

using namespace tilecast;
using base::next_definition;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
int __libc_start_main(Main* main, int argc, char** argv, void* init, void* fini, void* loader_fini,
                      void* stack_end) {
  if (&detail::run == nullptr && hosted::launch_mode() == hosted::Mode::one_process) {
    hosted::run_on_each_core(main, {argv, static_cast<std::size_t>(argc)});
  }
  return next_definition<__libc_start_main>("__libc_start_main")(main, argc, argv, init, fini,
                                                                 loader_fini, stack_end);
}

int __cxa_atexit(void (*function)(void*), void* argument, void* module) noexcept {
  hosted::Program* const owner = hosted::program_of(module);
  if (owner == nullptr)
    return next_definition<__cxa_atexit>("__cxa_atexit")(function, argument, module);
  owner->at_exit([=](int /*status*/) { function(argument); });
  return 0;
}

// It would run the handlers that the process has for the module, and drop those of `fork`.
void __cxa_finalize(void* module) {
  if (hosted::program_of(module) == nullptr)
    next_definition<__cxa_finalize>("__cxa_finalize")(module);
}

int on_exit(void (*function)(int, void*), void* argument) noexcept {
  hosted::Program* const owner = hosted::program_of(reinterpret_cast<const void*>(function));
  if (owner == nullptr) return next_definition<on_exit>("on_exit")(function, argument);
  owner->at_exit([=](int status) { function(status, argument); });
  return 0;
}

void exit(int status) noexcept {
  if (hosted::Program* const owner = hosted::program_of(nullptr)) owner->exit(status);
  next_definition<exit>("exit")(status);
  __builtin_unreachable();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
