// Prints what must be each rank's own, wherever it runs. The option -x STATUS makes rank 1 fail.
#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

namespace {

int rank = -1;
int counter = 5;
std::array<int, 100'000> long_array;
std::vector<int> constructed(3, 7);  // NOLINT(bugprone-throwing-static-initialization)

struct Farewell {
  Farewell() = default;
  Farewell(const Farewell&) = delete;
  Farewell& operator=(const Farewell&) = delete;
  ~Farewell() { std::printf("%d: destroyed after %d\n", rank, counter); }
};
const Farewell farewell;

void handle_exit() { ++counter; }

/// The child's stores must not reach its parent.
void fork_child() {
  static_cast<void>(std::fflush(nullptr));
  const pid_t child = fork();
  if (child == 0) {
    const int seen = long_array[50'000];
    long_array.fill(-1);
    _exit(seen);
  }
  int status = 0;
  waitpid(child, &status, 0);
  counter += WEXITSTATUS(status);
}

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe,cert-msc30-c,cert-msc50-cpp,misc-predictable-rand)
int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int status = 0;
  while (getopt(argc, argv, "x:") == 'x') status = rank == 1 ? std::stoi(optarg) : 0;
  if (std::atexit(handle_exit) != 0) return 1;
  if (rank % 2 == 1) std::srand(static_cast<unsigned>(rank));

  long drawn = 0;
  for (int round = 0; round < 3; ++round) {
    counter += rank;
    constructed.push_back(rank);
    long_array[50'000] += rank;
    drawn += std::rand() % 1000 + lrand48() % 1000;
    MPI_Barrier(MPI_COMM_WORLD);
  }
  fork_child();
  MPI_Allreduce(MPI_IN_PLACE, &long_array[49'000], 2000, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  std::cout << rank << ": " << counter << ' '
            << std::accumulate(constructed.begin(), constructed.end(), 0) << ' '
            << std::accumulate(long_array.begin(), long_array.end(), 0) << ' ' << drawn << ' '
            << optind << std::endl;  // NOLINT(performance-avoid-endl)
  MPI_Finalize();
  if (rank % 2 == 1) std::exit(status);
}
// NOLINTEND(concurrency-mt-unsafe,cert-msc30-c,cert-msc50-cpp,misc-predictable-rand)
