// A thread that makes MPI's calls, one at a time, while its caller waits.
//
// What MPI allocates depends on the host's timing. On a thread of its own it has a heap of its own,
// so it cannot shift the program's buffers, which would change an emulated chip's cache hits.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace tilecast::lib::cluster {

class MpiThread {
 public:
  MpiThread() : thread_([this] { serve(); }) {}
  MpiThread(const MpiThread&) = delete;
  MpiThread& operator=(const MpiThread&) = delete;
  ~MpiThread() {
    run([this] { stopping_ = true; });
    thread_.join();
  }

  void run(const std::function<void()>& task) {
    std::unique_lock lock(mutex_);
    task_ = &task;
    changed_.notify_one();
    changed_.wait(lock, [this] { return task_ == nullptr; });
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      changed_.wait(lock, [this] { return task_ != nullptr; });
      (*task_)();
      task_ = nullptr;
      changed_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* task_ = nullptr;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tilecast::lib::cluster
