#include "lib/mpi/objects/error.hpp"

#include <cstdarg>
#include <cstdio>
#include <utility>

namespace tilecast::mpi {
namespace {

/// By code.
constexpr auto classes = std::to_array<ErrorClass>({
    {"MPI_SUCCESS", "no error"},
    {"MPI_ERR_BUFFER", "invalid buffer"},
    {"MPI_ERR_COUNT", "invalid count"},
    {"MPI_ERR_TYPE", "invalid datatype"},
    {"MPI_ERR_TAG", "invalid tag"},
    {"MPI_ERR_COMM", "invalid communicator"},
    {"MPI_ERR_RANK", "invalid rank"},
    {"MPI_ERR_REQUEST", "invalid request"},
    {"MPI_ERR_ROOT", "invalid root"},
    {"MPI_ERR_GROUP", "invalid group"},
    {"MPI_ERR_OP", "invalid operation"},
    {"MPI_ERR_TOPOLOGY", "invalid topology"},
    {"MPI_ERR_DIMS", "invalid dimensions"},
    {"MPI_ERR_ARG", "invalid argument"},
    {"MPI_ERR_UNKNOWN", "unknown error"},
    {"MPI_ERR_TRUNCATE", "message truncated"},
    {"MPI_ERR_OTHER", "other error"},
    {"MPI_ERR_INTERN", "internal error"},
    {"MPI_ERR_PENDING", "the request is pending"},
    {"MPI_ERR_IN_STATUS", "the error is in a status"},
    {"MPI_ERR_ACCESS", "permission denied"},
    {"MPI_ERR_AMODE", "invalid access mode"},
    {"MPI_ERR_ASSERT", "invalid assertion"},
    {"MPI_ERR_BAD_FILE", "invalid file name"},
    {"MPI_ERR_BASE", "invalid base address"},
    {"MPI_ERR_CONVERSION", "a data conversion failed"},
    {"MPI_ERR_DISP", "invalid displacement"},
    {"MPI_ERR_DUP_DATAREP", "the data representation exists already"},
    {"MPI_ERR_FILE_EXISTS", "the file exists already"},
    {"MPI_ERR_FILE_IN_USE", "the file is in use"},
    {"MPI_ERR_FILE", "invalid file"},
    {"MPI_ERR_INFO_KEY", "invalid info key"},
    {"MPI_ERR_INFO_NOKEY", "no such info key"},
    {"MPI_ERR_INFO_VALUE", "invalid info value"},
    {"MPI_ERR_INFO", "invalid info object"},
    {"MPI_ERR_IO", "input or output failed"},
    {"MPI_ERR_KEYVAL", "invalid attribute key"},
    {"MPI_ERR_LOCKTYPE", "invalid lock type"},
    {"MPI_ERR_NAME", "no such service name"},
    {"MPI_ERR_NO_MEM", "out of memory"},
    {"MPI_ERR_NOT_SAME", "the processes' arguments differ"},
    {"MPI_ERR_NO_SPACE", "out of space"},
    {"MPI_ERR_NO_SUCH_FILE", "no such file"},
    {"MPI_ERR_PORT", "invalid port name"},
    {"MPI_ERR_QUOTA", "quota exceeded"},
    {"MPI_ERR_READ_ONLY", "the file is read-only"},
    {"MPI_ERR_RMA_ATTACH", "the memory cannot be attached"},
    {"MPI_ERR_RMA_CONFLICT", "conflicting accesses to a window"},
    {"MPI_ERR_RMA_RANGE", "access outside the window"},
    {"MPI_ERR_RMA_SHARED", "the memory cannot be shared"},
    {"MPI_ERR_RMA_SYNC", "wrong synchronisation of a window"},
    {"MPI_ERR_SERVICE", "invalid service name"},
    {"MPI_ERR_SIZE", "invalid size"},
    {"MPI_ERR_SPAWN", "processes cannot be spawned"},
    {"MPI_ERR_UNSUPPORTED_DATAREP", "unsupported data representation"},
    {"MPI_ERR_UNSUPPORTED_OPERATION", "unsupported operation"},
    {"MPI_ERR_WIN", "invalid window"},
    {"MPI_ERR_RMA_FLAVOR", "wrong flavour of window"},
    {"MPI_ERR_PROC_ABORTED", "a process has aborted"},
    {"MPI_ERR_VALUE_TOO_LARGE", "the value is too large"},
    {"MPI_ERR_SESSION", "invalid session"},
    {"MPI_ERR_ERRHANDLER", "invalid error handler"},
    {"MPI_ERR_ABI", "the ABI is set already"},
});
static_assert(classes.size() == MPI_ERR_ABI + 1);

}  // namespace

void fail(int code, const char* format, ...) {
  Error error;
  error.code = code;
  va_list values;
  va_start(values, format);
  std::vsnprintf(error.text.data(), error.text.size(), format, values);
  va_end(values);
  throw Error(error);
}

void fail_on(const void* owner, int code, const char* text) {
  Error error;
  error.code = code;
  error.owner = owner;
  std::snprintf(error.text.data(), error.text.size(), "%s", text);
  throw Error(error);
}

ErrorClass error_class(int code) {
  if (code < 0 || std::cmp_greater_equal(code, classes.size())) return {};
  return classes[static_cast<std::size_t>(code)];
}

}  // namespace tilecast::mpi
