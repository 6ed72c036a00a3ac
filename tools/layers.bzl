"""The order of the folders. Each may depend only on those before it."""

LAYERS = [
    "base/version",
    "base/text",
    "base/hash",
    "base/memory",
    "base/files",
    "base/host",
    "base/mapping",
    "base/fiber",
    "mpb/topology",
    "mpb/port",
    "mpb/conformance",
    "mpb/report",
    "mpb/shm",
    "mpb/scc",
    "mpb/riscv",
    "rma/group",
    "rma/access",
    "rma/memory",
    "rma/channel",
    "rma/messages",
    "rma/baselines",
    "collectives/operations",
    "collectives/schedule",
    "collectives/patterns",
    "collectives/algorithms",
    "collectives/registry",
    "collectives/verifier",
    "collectives/planner",
    "collectives/executor",
    "collectives/baselines",
    "collectives/communicator",
    "emulator/chip",
    "emulator/events",
    "emulator/network",
    "emulator/memory",
    "emulator/hardware",
    "emulator/job",
    "emulator/port",
    "emulator/kernel",
    "emulator/check",
    "emulator/trace",
    "emulator/hosts",
    "lib/runtime",
    "lib/cxx/include",
    "lib/cxx/kernels",
    "lib/cxx/calls",
    "lib/cxx/streams",
    "lib/cxx",
    "lib/start/launch",
    "lib/start/attachment",
    "lib/start/callers",
    "lib/start/statics",
    "lib/start/preload",
    "lib/start/heap",
    "lib/start/native",
    "lib/start/emulated",
    "lib/start/hosted",
    "lib/start/main",
    "lib/start/scc",
    "lib/start/riscv",
    "lib/entry",
    "lib/rcce",
    "lib/shmem/include",
    "lib/shmem/calls",
    "lib/shmem/typed",
    "lib/shmem",
    "lib/mpi/include",
    "lib/mpi/objects",
    "lib/mpi/datatypes",
    "lib/mpi/messages",
    "lib/mpi/collectives",
    "lib/mpi/communicators",
    "lib/mpi/windows",
    "lib/mpi/environment",
    "lib/mpi",
    "lib/cluster",
    "launcher/processes",
    "launcher/native",
    "launcher/emulated",
    "launcher/scc",
    "bench/bounds",
    "bench/loops",
    "bench/results",
    "bench/sweep",
    "bench/measure",
    "bench/report",
    "bench/validate",
    "bench/peers",
    "bench/streams",
    "bench/heap",
    "bench/scale",
    "cli/command",
    "cli/tuning",
    "cli/run",
    "cli/chips",
    "cli/plan",
    "cli/bench",
    "cli/tune",
    "cli/report",
    "cli/reproduce",
    "cli/validate",
    "cli/rccerun",
    "cli/main",
]

# These may use every layer.
_USERS = ["examples", "tests", "tools/package"]

def visibility_of(package):
    """The packages that may depend on a layer.

    Args:
      package: the folder's path from the root.

    Returns:
      A value for `visibility`. None for a user of the layers, which sets its own.
    """
    if package.split("/")[0] in _USERS:
        return None
    if package not in LAYERS:
        fail("give " + package + " its place in tools/layers.bzl")

    # The top-level folders that hold an alias for programs come last.
    above = LAYERS[LAYERS.index(package) + 1:] + ["", "cli", "lib"]
    return ["//%s:__pkg__" % each for each in above] + ["//%s:__subpackages__" % each for each in _USERS]
