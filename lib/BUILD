load("//tools:rules.bzl", "LATENCY_COPTS", "portable_library")

package(default_visibility = [
    "//examples:__subpackages__",
    "//tools:lib_and_above",
])

filegroup(
    name = "public_headers",
    srcs = glob(["include/tilecast/**/*.hpp"]),
    visibility = ["//:__subpackages__"],
)

portable_library(
    name = "headers",
    hdrs = [":public_headers"],
    includes = ["include"],
)

portable_library(
    name = "backend",
    hdrs = [
        "backend.hpp",
        "settings.hpp",
    ],
    deps = [
        ":headers",
        "//collectives:task",
        "//mpb:port",
        "//rma:access",
        "//rma:arena",
        "//rma/messages:transfer",
    ],
)

# What stands behind the public headers. It reaches the port through a Backend.
portable_library(
    name = "api",
    srcs = [
        "collectives.cc",
        "messages.cc",
        "one_sided.cc",
        "request.cc",
        "streams/pump.cc",
        "streams/pump.hpp",
        "streams/queues.hpp",
        "streams/stream.cc",
        "team.cc",
    ],
    hdrs = ["arguments.hpp"],
    copts = LATENCY_COPTS,
    deps = [
        ":backend",
        "//collectives:task",
        "//lib/kernels",
    ],
)

portable_library(
    name = "runtime",
    srcs = ["choices.cc"],
    hdrs = [
        "agenda.hpp",
        "choices.hpp",
        "dispatcher.hpp",
        "member.hpp",
        "runtime.hpp",
        "sharing_port.hpp",
        "teams.hpp",
    ],
    deps = [
        ":api",
        "//collectives:communicator",
        "//collectives/algorithms",
        "//rma:heap",
        "//rma/messages:messenger",
    ],
)

# What a program links.
alias(
    name = "tilecast",
    actual = "//lib/hosted",
    visibility = ["//visibility:public"],
)
