load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "verify",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//bench/results",
        "//cli/bench",
        "//cli/command",
        "//cli/plugins",
        "//collectives/registry",
    ],
)
