load("//tools:rules.bzl", "hosted_library")

package(default_visibility = ["//tools:cli_and_above"])

hosted_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.hpp"],
    deps = ["//lib/hosted:ticket"],
)

hosted_library(
    name = "descriptor",
    hdrs = ["descriptor.hpp"],
)

hosted_library(
    name = "lines",
    srcs = ["lines.cc"],
    hdrs = ["lines.hpp"],
)

hosted_library(
    name = "launcher",
    srcs = [
        "children.cc",
        "children.hpp",
        "core_process.cc",
        "file_allowance.hpp",
        "forwarder.cc",
        "forwarder.hpp",
        "launcher.cc",
        "poller.cc",
        "poller.hpp",
        "signals.cc",
        "signals.hpp",
    ],
    hdrs = [
        "core_process.hpp",
        "launcher.hpp",
    ],
    deps = [
        ":descriptor",
        ":lines",
        ":machine",
        "//cli:command",
        "//lib/hosted:ticket",
        "//third_party:liburing",
    ],
)

hosted_library(
    name = "placement",
    srcs = ["placement.cc"],
    hdrs = ["placement.hpp"],
    deps = [
        ":descriptor",
        "//mpb/shm",
        "//third_party:hwloc",
    ],
)

hosted_library(
    name = "native_machine",
    srcs = ["native_machine.cc"],
    hdrs = ["native_machine.hpp"],
    deps = [
        ":machine",
        ":placement",
        "//mpb:port",
        "//mpb/shm",
        "//mpb/shm:diagnosis",
    ],
)

hosted_library(
    name = "run",
    srcs = ["run_command.cc"],
    hdrs = ["run_command.hpp"],
    deps = [
        ":launcher",
        ":native_machine",
        "//cli:command",
        "//cli/emulation:machine",
        "//cli/emulation:options",
        "//cli/files",
        "//collectives/algorithms",
    ],
)
