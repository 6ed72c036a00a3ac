load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "bounds",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//collectives/planner",
        "//collectives/schedule",
        "//mpb/port",
    ],
)
