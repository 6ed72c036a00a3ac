load("//tools:rules.bzl", "portable_library")

package(default_visibility = ["//tools:collectives_and_above"])

portable_library(
    name = "schedule",
    srcs = ["problem.cc"],
    hdrs = [
        "problem.hpp",
        "schedule.hpp",
        "step.hpp",
    ],
    deps = [
        "//collectives/algorithms:parameters",
        "//mpb:port",
    ],
)

portable_library(
    name = "task",
    hdrs = ["task.hpp"],
    deps = [":schedule"],
)

portable_library(
    name = "layout",
    hdrs = ["layout.hpp"],
    deps = [
        ":schedule",
        "//rma:access",
    ],
)

portable_library(
    name = "engine",
    srcs = [
        "shortcuts.cc",
        "walk.cc",
    ],
    hdrs = [
        "channel.hpp",
        "chunks.hpp",
        "conveyor.hpp",
        "engine.hpp",
        "in_flight.hpp",
        "progress.hpp",
        "shortcuts.hpp",
        "walk.hpp",
    ],
    deps = [
        ":layout",
        ":task",
        "//rma:access",
    ],
)

portable_library(
    name = "communicator",
    srcs = ["notified.cc"],
    hdrs = [
        "communicator.hpp",
        "notified.hpp",
        "rendezvous.hpp",
    ],
    deps = [
        ":engine",
        "//collectives/planner",
        "//rma/messages:rendezvous",
    ],
)
