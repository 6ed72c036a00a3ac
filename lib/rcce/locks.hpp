// The library's own use of the cores' locks, which the program uses too.
#pragma once

namespace tilecast::rcce {

/// Holds the lock of `ue` while it lasts. It does nothing if the program holds that lock already.
class ScopedLock {
 public:
  explicit ScopedLock(int ue);
  ScopedLock(const ScopedLock&) = delete;
  ScopedLock& operator=(const ScopedLock&) = delete;
  ~ScopedLock();

 private:
  int ue_;
};

}  // namespace tilecast::rcce
