#include "bench/sweep/saved_rows.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <stdexcept>
#include <utility>

#include "base/files/files.hpp"
#include "base/version/version.hpp"

namespace tilecast::bench {
namespace {

/// Makes sweeps that share a file take turns at it, where the file system has locks.
class DirectoryLock {
 public:
  explicit DirectoryLock(const std::string& file)
      : directory_(open((file.substr(0, file.rfind('/') + 1) + '.').c_str(), O_CLOEXEC)) {
    flock(directory_, LOCK_EX);
  }
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock() { close(directory_); }

 private:
  int directory_;
};

}  // namespace

Results results_here() { return {std::string(base::version), this_host(), {}}; }

Rows saved_rows(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return {};
  if (!S_ISREG(file.st_mode)) {
    throw std::invalid_argument("'" + path +
                                "' is no regular file, so a sweep cannot resume there");
  }
  if (file.st_size == 0) return {};

  const Results saved = parse_results(base::read_file(path), path);
  // A file names one host, so saving it here would pass another's times off as this one's.
  const bool foreign = kind_of(saved.machine) != kind_of(this_host());
  Rows rows;
  for (const Row& row : saved.rows) {
    if (foreign && row.point.chip.empty()) {
      throw std::invalid_argument("'" + path + "' has native times of another host (" +
                                  kind_of(saved.machine) + "); name another file");
    }
    rows[row.point] = row;
  }
  return rows;
}

void save_rows(const std::string& path, Rows fresh) {
  const DirectoryLock lock(path);
  fresh.merge(saved_rows(path));
  Results results = results_here();
  for (auto& [point, row] : fresh) results.rows.push_back(std::move(row));
  base::replace_file(path, to_json(results));
}

}  // namespace tilecast::bench
