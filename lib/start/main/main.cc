#include "lib/start/main/main.hpp"

#include <dlfcn.h>
#include <setjmp.h>  // NOLINT(modernize-deprecated-headers): <csetjmp> lacks _setjmp.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <ios>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "lib/start/hosted/process.hpp"
#include "lib/start/statics/core_variables.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-redundant-declaration)
extern "C" [[gnu::weak]] void __asan_init();
namespace tilecast::detail {
[[gnu::weak]] int run(Program program);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-redundant-declaration)

namespace tilecast::hosted {
namespace {

constexpr std::array our_libraries = {"libmpi_abi.so.1", "libtilecast-shmem.so"};

bool is_ours(const LoadedModule& module) {
  return module.contains(&fiber_core) || std::ranges::count(our_libraries, module.soname()) > 0;
}

/// The modules that each core has to itself: the program, tilecast's libraries, and the libraries
/// that are linked with those. Others may have threads, or own the heap.
std::vector<LoadedModule> own_modules() {
  std::vector<LoadedModule> modules = LoadedModule::all();
  const auto is_shared = [](const LoadedModule& module) {
    const auto needs = [&](const char* library) { return module.needs(library); };
    return !is_ours(module) && std::ranges::none_of(our_libraries, needs);
  };
  modules.erase(std::remove_if(modules.begin() + 1, modules.end(), is_shared), modules.end());
  return modules;
}

void require_swappable(std::span<const LoadedModule> modules) {
  const auto refuse = [](const std::string& reason) {
    throw std::runtime_error("--one-process cannot give each core its own variables, because " +
                             reason + "; run the cores as processes");
  };
  if (&__asan_init != nullptr) refuse("the program has AddressSanitizer");
  for (const LoadedModule& module : modules) {
    for (const char* allocator : {"malloc", "_Znwm"}) {
      if (module.contains(dlsym(RTLD_DEFAULT, allocator))) {
        refuse("the program has a malloc or an operator new of its own");
      }
    }
    // The loader has run them already, so all cores would share what they have allocated.
    if (&module != modules.data() && !is_ours(module) && module.constructors() > 1) {
      refuse(std::string(module.path()) + " has constructors");
    }
  }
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

}  // namespace

void run_if_one_process(Main* main, std::span<char* const> arguments) {
  if (&detail::run != nullptr || launch_mode() != Mode::one_process) return;
  const std::ios_base::Init streams;  // No constructor of the program has run yet.
  const std::vector<LoadedModule> modules = own_modules();
  std::optional<CoreVariables> variables;
  run_all(
      [&](lib::Backend& backend, emulator::Port& port) {
        fiber_core = {&backend, &port};
        Program own(modules, arguments);
        program = &own;
        return own.run(main);
      },
      [&](std::size_t cores) -> emulator::CoreSwitch& {
        require_swappable(modules);
        return variables.emplace(modules, cores);
      });
  variables.reset();
  std::exit(0);  // NOLINT(concurrency-mt-unsafe)
}

bool is_cores_own(const void* address) {
  return program != nullptr && emulator::running_core != nullptr && program->owns(address);
}

void add_exit_handler(std::function<void(int status)> handler) {
  program->at_exit(std::move(handler));
}

void exit_core(int status) { program->exit(status); }

}  // namespace tilecast::hosted
