load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "tune",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//bench/loops",
        "//bench/measure",
        "//bench/results",
        "//bench/sweep",
        "//cli/bench",
        "//cli/command",
        "//cli/planning",
        "//cli/plugins",
        "//cli/tuning",
        "//collectives/planner",
        "//collectives/registry",
        "//emulator/chip",
    ],
)
