// A program that uses one feature, which sizes.sh names as a macro. It is never run.
#include <array>

#include "tilecast/tilecast.hpp"

int main() {
  return tilecast::run([]([[maybe_unused]] tilecast::Team& world) {
    [[maybe_unused]] std::array<int, 8> data{};
    [[maybe_unused]] const int peer = world.size() - 1;
#ifdef BARRIER
    world.barrier();
#endif
#ifdef BUFFER
    const auto buffer = world.allocate<int>(data.size());
    buffer.put(data, peer);
    buffer.get(data, peer);
#endif
#ifdef FLAG
    auto flag = world.flag();
    flag.signal(peer);
    flag.wait();
#endif
#ifdef LOCK
    auto lock = world.lock_of(peer);
    lock.lock();
    lock.unlock();
#endif
#ifdef SHARED
    world.share<long>(1).fetch_add(0, 1, peer);
#endif
#ifdef BROADCAST
    world.broadcast(data, peer);
#endif
#ifdef SUM
    world.allreduce(data, tilecast::sum);
#endif
#ifdef MAX
    static_cast<void>(world.allreduce(1.0, tilecast::max));
#endif
#ifdef ALLTOALL
    world.alltoall(data);
#endif
  });
}
