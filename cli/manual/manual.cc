#include "cli/manual/manual.hpp"

#include <filesystem>

#include "base/files/files.hpp"
#include "cli/manual/completion.hpp"
#include "cli/manual/page.hpp"
#include "cli/rccerun/usage.hpp"

namespace tilecast::cli {
namespace {

/// Of tools/package/compiler.sh.
Usage compiler_usage(const std::string& name) {
  const bool is_c = name.ends_with("cc");
  const std::string interface = name.starts_with("mpi") ? "MPI" : "OpenSHMEM";
  return {name,
          std::string("Compile and link a ") + (is_c ? "C" : "C++") + " program with tilecast's " +
              interface + '.',
          " [OPTION]... [FILE]...",
          {{{"--count"}, "", "Let an emulated chip charge for the program's instructions."},
           {{"-show", "-showme"}, "", "Print the compiler's command, and do not run it."},
           {{"-showme:compile"}, "", "Print the flags for compiling."},
           {{"-showme:link"}, "", "Print the flags for linking."}},
          std::string("All other arguments go to the compiler, which is ") +
              (is_c ? "$TILECAST_CC, or else cc" : "$TILECAST_CXX, or else c++") +
              ".\nThis command lies in lib/tilecast/bin, below the prefix.\n"};
}

/// Of tools/package/launcher.sh.
Usage launcher_usage(const std::string& name) {
  const std::string interface = name.starts_with("mpi") ? "MPI" : "OpenSHMEM";
  return {name,
          "Run an " + interface + " program with tilecast, natively or on an emulated chip.",
          " [OPTION]... PROGRAM [ARG]...",
          {{{"-n", "-np"}, "CORES", "How many cores."},
           {{"-x"}, "NAME=VALUE", "Set a variable of the environment."},
           {{"-env", "-genv"}, "NAME VALUE", "The same."},
           {{"--version", "-V"}, "", "Name the release."}},
          "Other options go to 'tilecast run', such as --chip and --check. These are accepted and "
          "ignored:\n--oversubscribe, --allow-run-as-root, --bind-to, --map-by, -ppn and --mca.\n"
          "This command lies in lib/tilecast/bin, below the prefix.\n"};
}

}  // namespace

void write_manual(const std::string& summary, const std::vector<Command>& commands,
                  const std::string& folder) {
  std::filesystem::create_directories(folder + "/man1");
  const auto write_page = [&](const Usage& usage, const std::string& section,
                              const std::vector<std::string>& related) {
    base::replace_file(folder + "/man1/" + page_name(usage) + '.' + section,
                       manual_page(usage, section, related));
  };

  Usage top = {"tilecast", summary, " COMMAND [ARG]...", {}};
  std::vector<Usage> usages;
  std::vector<std::string> pages;
  for (const Command& command : commands) {
    usages.push_back(CommandLine::usage_of(command, "tilecast " + std::string(command.name)));
    top.entries.push_back({{std::string(command.name)}, "", std::string(command.summary)});
    pages.push_back(page_name(usages.back()));
    write_page(usages.back(), "1", {"tilecast"});
  }
  top.entries.push_back({{"-h", "--help"}, "", "List the commands. After one, describe it."});
  top.entries.push_back({{"--version"}, "", "Name the release."});
  pages.emplace_back("rccerun");
  write_page(top, "1", pages);
  write_page(rccerun_usage(), "1", {"tilecast-run"});

  // In a section of their own, these replace no page of another MPI.
  for (const char* name : {"mpicc", "mpicxx", "mpic++", "oshcc", "oshcxx", "oshc++"}) {
    write_page(compiler_usage(name), "1tilecast", {"tilecast-run"});
  }
  for (const char* name : {"mpiexec", "mpirun", "oshrun"}) {
    write_page(launcher_usage(name), "1tilecast", {"tilecast-run"});
  }
  base::replace_file(folder + "/completion-table", completion_table(usages));
}

}  // namespace tilecast::cli
