load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "plan",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//bench/bounds",
        "//bench/results",
        "//cli/command",
        "//cli/planning",
        "//cli/plugins",
        "//cli/tuning",
        "//collectives/planner",
        "//collectives/registry",
        "//collectives/schedule",
        "//emulator/chip",
        "//lib/runtime",
    ],
)
