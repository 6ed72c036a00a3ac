// What becomes of an error.
#include <new>
#include <stdexcept>

#include "lib/mpi/objects/communicator.hpp"
#include "lib/mpi/objects/define.hpp"
#include "lib/start/launch/start.hpp"

namespace tilecast::mpi {
namespace {

/// It rethrows an exception of any other type, which comes from a callback of the program's.
Error current_error() {
  Error error;
  error.code = MPI_ERR_NO_MEM;
  copy_text("the process has no memory left for this call", error.text.data(), error.text.size());
  try {
    throw;
  } catch (const Error& thrown) {
    return thrown;
  } catch (const std::bad_alloc&) {
    return error;
  } catch (const std::length_error&) {
    return error;
  }
}

/// Null before MPI_Init and after MPI_Finalize.
ErrorOwner* owner_of(const void* handle) {
  if (process.stage != Process::Stage::running) return nullptr;
  if (handle == MPI_COMM_WORLD) return process.world;
  if (handle == MPI_COMM_SELF) return process.self;
  if (number_of(handle) >= first_address) {
    auto* const object = static_cast<Object*>(const_cast<void*>(handle));
    if (object->kind() == Kind::communicator || object->kind() == Kind::window) {
      return static_cast<ErrorOwner*>(object);
    }
  }
  // MPI 4 has moved these errors to MPI_COMM_SELF. Older programs expect them on the world.
  return process.self->handler ? process.self : process.world;
}

/// What --check calls it.
const char* finding_for(int code) {
  if (code == MPI_ERR_RMA_SYNC) return "epoch misuse";
  if (code == MPI_ERR_RMA_RANGE) return "out of bounds";
  return code == MPI_ERR_TRUNCATE ? "mismatch" : "misuse";
}

[[noreturn]] void end_job(Site site, const Error& error, const ErrorOwner* owner) {
  const lib::TeamState& all = hosted::attach().world();
  const char* const name = error_class(error.code).name;
  base::Text place(" on rank ", owner != nullptr ? owner->rank : all.rank);
  if (owner != nullptr) {
    const char* const noun = owner->kind() == Kind::window ? "its window" : "its communicator";
    place = base::Text(place, " of ", owner->name.empty() ? noun : owner->name.c_str());
  }
  const entry::Entry entry(site, all, mpb::CallKind::access);
  entry.report(finding_for(error.code), name != nullptr ? name : "an error", place, ": ",
               static_cast<const char*>(error.text.data()));
}

ErrorHandler& predefined(MPI_Errhandler handle) {
  auto* const handler = new ErrorHandler;
  handler->predefine(handle);
  return *handler;
}

}  // namespace

int raise(Site site, const void* owner) {
  const Error error = current_error();
  ErrorHandler::Function* function = nullptr;
  void* handle = nullptr;
  {
    const entry::Exclusive exclusive;
    const ErrorOwner* const found = owner_of(error.owner != nullptr ? error.owner : owner);
    if (found == nullptr || !found->handler) end_job(site, error, found);
    if (found->handler->handle() == MPI_ERRORS_RETURN) return error.code;
    if (found->handler->is_predefined()) end_job(site, error, found);
    function = found->handler->function;
    handle = found->handle();
  }
  int code = error.code;
  function(static_cast<void*>(&handle), &code);
  return error.code;
}

ErrorHandler& error_handler_of(MPI_Errhandler handle) {
  static const std::array all{&predefined(MPI_ERRORS_ARE_FATAL), &predefined(MPI_ERRORS_ABORT),
                              &predefined(MPI_ERRORS_RETURN)};
  for (ErrorHandler* const each : all) {
    if (each->handle() == handle) return *each;
  }
  if (auto* const found = find<ErrorHandler>(handle)) return *found;
  fail_handle(MPI_ERR_ERRHANDLER, "error handler", "MPI_ERRHANDLER_NULL",
              handle == MPI_ERRHANDLER_NULL);
}

void make_error_handler(Kind owner, ErrorHandler::Function* function, MPI_Errhandler& handle) {
  if (function == nullptr) fail(MPI_ERR_ARG, "the function is a null pointer");
  auto* const handler = new ErrorHandler;
  handler->owner = owner;
  handler->function = function;
  handler->publish(handle);
}

void set_error_handler(ErrorOwner& owner, MPI_Errhandler handle) {
  ErrorHandler& handler = error_handler_of(handle);
  if (handler.owner != Kind::none && handler.owner != owner.kind()) {
    fail(MPI_ERR_ERRHANDLER, "the error handler was created for another kind of object");
  }
  owner.handler = &handler;
}

void get_error_handler(const ErrorOwner& owner, MPI_Errhandler& handle) {
  handle = MPI_ERRORS_ARE_FATAL;
  if (owner.handler) owner.handler->publish(handle);
}

void call_error_handler(Site site, const ErrorOwner& owner, int code) {
  try {
    fail(code, "the program has raised the error %d", code);
  } catch (const Error&) {
    raise(site, owner.handle());
  }
}

DEFINE_ANY_TIME(Errhandler_free, (MPI_Errhandler * handler), {
  error_handler_of(AT(handler)).withdraw(MPI_ERR_ERRHANDLER);
  *handler = MPI_ERRHANDLER_NULL;
})

DEFINE_ANY_TIME(Error_class, (int code, int* result), {
  if (error_class(code).name == nullptr) fail(MPI_ERR_ARG, "%d is no error code", code);
  AT(result) = code;
})

DEFINE_ANY_TIME(Error_string, (int code, char* text, int* length), {
  const auto [name, meaning] = error_class(code);
  if (name == nullptr) fail(MPI_ERR_ARG, "%d is no error code", code);
  AT(length) = copy_text(base::Text(name, ": ", meaning).view(), text, MPI_MAX_ERROR_STRING);
})

}  // namespace tilecast::mpi
