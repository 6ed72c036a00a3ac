load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "team_library",
    hdrs = ["team_library.hpp"],
    visibility = ["//bench:__subpackages__"],
    deps = [
        "//bench/loops",
        "//lib:tilecast",
    ],
)

hosted_library(
    name = "measure",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.hpp"],
        exclude = ["team_library.hpp"],
    ),
    visibility = ["//cli:__subpackages__"],
    deps = [
        ":team_library",
        "//bench/results",
        "//bench/sweep",
        "//cli/files",
        "//cli/run",
        "//cli/run:launcher",
        "//cli/run:native_machine",
        "//collectives/algorithms",
        "//collectives/planner",
        "//collectives/planner:bounds",
        "//emulator/chip",
        "//lib:backend",
        "//lib/emulated",
        "//rma/messages:rendezvous",
    ],
)
