// Turns a user's step into the executor's. It reads the same step of each peer, which gives both
// ends of a transfer their lanes. So no send lacks its receive, and no block leaves its buffer.
#pragma once

#include "collectives/plugins/user_call.hpp"
#include "collectives/schedule/step.hpp"

namespace tilecast::collectives::plugins {

/// Throws a `Fault` for a step that breaks a rule. `shape` is what `call` gave.
void translate_step(UserCall& call, const algorithm::Shape& shape, int rank, algorithm::Index index,
                    Step& step);

}  // namespace tilecast::collectives::plugins
