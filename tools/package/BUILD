load("//tools/toolchains:cross.bzl", "cross_built")
load(":archive.bzl", "archive")
load(":kit.bzl", "kit")
load(":share.bzl", "share_folder")
load(":tree.bzl", "install_tree")

package(default_visibility = ["//tests:__subpackages__"])

archive(
    name = "libtilecast.a",
    deps = ["//:tilecast"],
)

archive(
    name = "libtilecast-rcce.a",
    without = ["//:tilecast"],
    deps = ["//:rcce"],
)

# Each script is installed under several names.
_COMMANDS = {
    "mpic++": "compiler.sh",
    "mpicc": "compiler.sh",
    "mpicxx": "compiler.sh",
    "mpiexec": "launcher.sh",
    "mpirun": "launcher.sh",
    "oshc++": "compiler.sh",
    "oshcc": "compiler.sh",
    "oshcxx": "compiler.sh",
    "oshrun": "launcher.sh",
}

genrule(
    name = "commands",
    srcs = [
        "compiler.sh",
        "launcher.sh",
    ],
    outs = _COMMANDS.keys(),
    cmd = " && ".join(["cp $(location %s) $(RULEDIR)/%s" % (script, name) for name, script in _COMMANDS.items()]),
)

share_folder(
    name = "share",
    srcs = [
        "//:README.md",
        "//docs:files",
        "//examples:files",
    ],
    command = "//cli:tilecast",
    completion = "//cli/manual:completion.sh",
)

kit(
    name = "kit",
    core = [
        "//lib/start/bare",
        "//mpb/conformance",
        "//mpb/timings",
    ],
    not_small = [
        "collectives/baselines/",
        "collectives/executor/replay_cache",
        "collectives/planner/",
        "collectives/registry/",
        "lib/cxx/streams/",
        "lib/runtime/choices",
        "lib/runtime/planner_cache",
    ],
    platform = "//tools/toolchains:riscv",
    recipes = [
        "kit.cmake",
        "kit.mk",
    ],
    shmem = ["//lib/shmem/bare"],
)

install_tree(
    name = "tree",
    files = {
        ":share": ".",
        ":kit": "share/tilecast",
        "//collectives/plugins:public_headers": "include",
        "//lib/start/riscv:sources": "share/tilecast/examples/port/lib/start/riscv",
        "//mpb/riscv:sources": "share/tilecast/examples/port/mpb/riscv",
        ":libtilecast.a": "lib",
        ":libtilecast-rcce.a": "lib",
        "tilecast.pc.in": "lib/pkgconfig",
        "tilecast-rcce.pc.in": "lib/pkgconfig",
        ":commands": "lib/tilecast/bin",
        "tilecast-shmem.pc.in": "lib/pkgconfig",
        "//lib/shmem:libtilecast-shmem.so": "lib/tilecast",
        "//lib/shmem/include:public_headers": "include/tilecast/shmem",
        "tilecast-mpi-abi.pc.in": "lib/pkgconfig",
        "//lib/mpi:libmpi_abi.so.1": "lib/tilecast",
        "//lib/mpi/include:public_headers": "include/tilecast/mpi",
        "tilecast-count.pc.in": "lib/pkgconfig",
        "//emulator/count:assembler": "lib/tilecast/count/bin",
        "//emulator/count:instrument": "lib/tilecast/count/bin",
        "//emulator/count:gcc.specs": "lib/tilecast/count",
        "tilecastConfig.cmake.in": "lib/cmake/tilecast",
        "tilecastConfigVersion.cmake.in": "lib/cmake/tilecast",
        "//cli:tilecast": "bin",
        "//cli/rccerun": "bin",
        "//lib/cxx/include:public_headers": "include",
        "//lib/rcce:public_headers": "include/tilecast/rcce",
        "//lib/region:for_mpi": "include/tilecast/mpi",
        "//lib/region:for_rcce": "include/tilecast/rcce",
        "//lib/region:for_shmem": "include/tilecast/shmem",
    },
    version = "//base/version:version.hpp",
)

archive(
    name = "libtilecast-mpi.a",
    without = ["//:tilecast"],
    deps = ["//lib/cluster"],
)

install_tree(
    name = "mpi_tree",
    files = {
        ":libtilecast-mpi.a": "lib",
        "tilecast-mpi.pc.in": "lib/pkgconfig",
    },
    version = "//base/version:version.hpp",
)

sh_library(
    name = "scripts",
    srcs = [
        "copy_tree.sh",
        "make_packages.sh",
    ],
)

archive(
    name = "scc",
    deps = [
        "//:rcce",
        "//lib/start/scc",
    ],
)

cross_built(
    name = "libtilecast-scc.a",
    platform = "//tools/toolchains:scc",
    target = ":scc",
)
