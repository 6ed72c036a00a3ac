// The sends of buffered mode. Their data is copied to the library's own memory, and the buffer that
// the program has attached only limits how much.
#pragma once

#include "lib/mpi/datatypes/data.hpp"
#include "lib/mpi/objects/process.hpp"

namespace tilecast::mpi {

void send_in_buffered_mode(const Call& call, const lib::Envelope& to, const Data& data);

}  // namespace tilecast::mpi
