// Runs one remote shell for each core of a real SCC, under the ordinary launcher.
#include "launcher/scc/remote_job.hpp"

#include <sys/random.h>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "launcher/processes/launcher.hpp"
#include "mpb/scc/job.hpp"

namespace tilecast::launcher {
namespace {

namespace scc = mpb::scc;

/// One word for a POSIX shell, whatever it holds.
std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

scc::Job describe(const RemoteJob& remote) {
  scc::Job job{.megahertz = static_cast<std::uint64_t>(std::lround(remote.gigahertz * 1000))};
  for (const int id : remote.ids) job.cores |= std::uint64_t{1} << id;
  while (job.nonce == 0) {
    if (getrandom(&job.nonce, sizeof job.nonce, 0) < 0) {
      throw std::system_error(errno, std::generic_category(), "getrandom");
    }
  }
  return job;
}

/// The launcher watches the remote shells as it would watch cores. They share nothing here.
class RemoteShells : public Machine {
 public:
  explicit RemoteShells(const RemoteJob& job) : ids_(job.ids) {
    script_ = "cd " + shell_word(std::filesystem::current_path()) + " && exec env " +
              scc::job_variable + "=";
    script_ += scc::write_job(describe(job)).view();
    for (const std::string& word : job.command) script_ += " " + shell_word(word);
  }

  [[nodiscard]] hosted::Mode mode() const override { return hosted::Mode::native; }
  [[nodiscard]] int cores() const override { return static_cast<int>(ids_.size()); }
  [[nodiscard]] int segment() const override { return -1; }

  [[nodiscard]] std::vector<std::string> command(
      int core, const std::vector<std::string>& shell) const override {
    std::vector<std::string> words = shell;
    words.push_back(host(core));
    words.push_back(script_);
    return words;
  }

  void exited(int /*core*/) override {}
  std::optional<JobResult> failure() override { return std::nullopt; }
  std::string activity(int core) override { return "ran on " + host(core); }
  std::string statistics() override { return {}; }

 private:
  [[nodiscard]] std::string host(int core) const {
    const int id = ids_[static_cast<std::size_t>(core)];
    return (id < 10 ? "rck0" : "rck") + std::to_string(id);
  }

  std::vector<int> ids_;
  std::string script_;
};

}  // namespace

JobResult launch_on_scc(const RemoteJob& job) {
  Job shells;
  std::istringstream words(job.shell);
  for (std::string word; words >> word;) shells.command.push_back(word);
  if (shells.command.empty()) throw std::invalid_argument("the remote shell is empty");
  RemoteShells machine(job);
  return launch(shells, machine);
}

}  // namespace tilecast::launcher
