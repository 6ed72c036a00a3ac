// The library on the shared-memory port.
#pragma once

#include <memory>

#include "lib/hosted/attachment.hpp"
#include "lib/hosted/ticket.hpp"
#include "lib/settings.hpp"

namespace tilecast::hosted {

std::unique_ptr<Attachment> join_native_job(const Ticket& ticket, const lib::Settings& settings);
std::unique_ptr<Attachment> make_job_of_one_core();

}  // namespace tilecast::hosted
