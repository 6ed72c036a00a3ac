// The five papers' headline experiments, on emulated chips. Each throws if a run fails.
#pragma once

#include <string>

namespace tilecast::cli {

struct Finding {
  std::string summary;  ///< A sentence or two, to set beside the paper's claim.
  std::string table;    ///< The measurements behind it.
};

Finding rerun_oc_bcast();
Finding rerun_recursive_multiplying();
Finding rerun_multilink();
Finding rerun_offload();
Finding rerun_streaming();

}  // namespace tilecast::cli
