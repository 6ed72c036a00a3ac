load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "plan",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//bench/results",
        "//cli:command",
        "//cli/run:native_machine",
        "//collectives:layout",
        "//collectives/algorithms",
        "//collectives/algorithms:algorithm",
        "//collectives/planner",
        "//collectives/planner:bounds",
        "//emulator/chip",
        "//lib:runtime",
        "//lib/hosted:ticket",
        "//mpb/shm",
    ],
)
