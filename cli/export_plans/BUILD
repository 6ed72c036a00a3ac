load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "export_plans",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//base/version",
        "//bench/results",
        "//cli/bench",
        "//cli/command",
        "//collectives/executor",
        "//collectives/planner",
        "//collectives/registry",
        "//emulator/chip",
        "//lib/runtime",
        "//lib/small",
        "//third_party:fmt",
    ],
)
