// How an operation tells its owner that it is complete, so that the owner of many need not search.
#pragma once

#include "base/memory/intrusive_list.hpp"

namespace tilecast::rma {

struct Completion : base::ListLink {
  base::IntrusiveList<Completion>* report_to = nullptr;

  void report() {
    if (report_to != nullptr) report_to->push_back(*this);
  }
};

}  // namespace tilecast::rma
