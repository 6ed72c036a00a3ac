// What the error codes mean, and whether they are reported as they occur.
#include <array>
#include <cstdio>

#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

/// From `RCCE_ERROR_TARGET` on. The type keeps each within the caller's buffer.
constexpr char meanings[][RCCE_MAX_ERROR_STRING] = {
    "The target is null or not in the MPB",
    "The source is null or not in the MPB",
    "No core has this id",
    "The message length is not allowed",
    "The flag is null",
    "The number of cores is not allowed",
    "Source and target overlap",
    "An MPB address is not a multiple of 32",
    "There is no such debug topic",
    "The flag is not in the MPB",
    "A flag's status is neither set nor unset",
    "The flag could not be or was not allocated",
    "The pointer for the result is null",
    "There is no such error code",
    "The power request is null",
    "The power controller failed",
    "A power request is already under way",
    "The divider is out of range or too fast",
    "The voltage is too low for this frequency",
    "No power request is under way",
    "This power request is not the current one",
    "The communicator is null",
    "There is no such reduction operator",
    "There is no such data type",
    "There is not enough memory",
    "The communicator is not initialised",
    "This core is not in the host file",
};
static_assert(std::size(meanings) == RCCE_ERROR_CORE_NOT_IN_HOSTFILE - RCCE_ERROR_BASE);

/// Null if there is no such code.
const char* meaning_of(int code) {
  if (code == RCCE_SUCCESS) return "Success";
  if (code <= RCCE_ERROR_BASE || code > RCCE_ERROR_CORE_NOT_IN_HOSTFILE) return nullptr;
  return meanings[code - RCCE_ERROR_TARGET];
}

constexpr unsigned bit(Topic topic) { return 1U << static_cast<unsigned>(topic); }

/// None if there is no such topic.
unsigned bits_of(int topic) {
  switch (topic) {
    case RCCE_DEBUG_ALL:
      return ~0U;
    case RCCE_DEBUG_SYNCH:
      return bit(Topic::synch);
    case RCCE_DEBUG_COMM:
      return bit(Topic::comm);
    case RCCE_DEBUG_RPC:
      return bit(Topic::rpc);
    case RCCE_DEBUG_DEBUG:
      return bit(Topic::debug);
    default:
      return 0;
  }
}

unsigned reported_topics = 0;

}  // namespace

int return_error(Topic topic, int code) {
  if ((reported_topics & bit(topic)) != 0) {
    std::fprintf(stderr, "RCCE error on core %d: %s\n", self(), meaning_of(code));
  }
  return code;
}

}  // namespace tilecast::rcce

using namespace tilecast::rcce;

int RCCE_error_string(int code, char* text, int* length) {
  if (text == nullptr) return return_error(Topic::debug, RCCE_ERROR_VAL_UNDEFINED);
  const char* meaning = meaning_of(code);
  const char* shown = meaning != nullptr ? meaning : meaning_of(RCCE_ERROR_INVALID_ERROR_CODE);
  set_result(length, std::snprintf(text, RCCE_MAX_ERROR_STRING, "%s", shown));
  return meaning != nullptr ? RCCE_SUCCESS
                            : return_error(Topic::debug, RCCE_ERROR_INVALID_ERROR_CODE);
}

int RCCE_debug_set(int topic) {
  if (bits_of(topic) == 0) return return_error(Topic::debug, RCCE_ERROR_DEBUG_FLAG);
  reported_topics |= bits_of(topic);
  return RCCE_SUCCESS;
}

int RCCE_debug_unset(int topic) {
  if (bits_of(topic) == 0) return return_error(Topic::debug, RCCE_ERROR_DEBUG_FLAG);
  reported_topics &= ~bits_of(topic);
  return RCCE_SUCCESS;
}
