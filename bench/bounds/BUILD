load("//tools:rules.bzl", "hosted_library")

exports_files(["random_points.sh"])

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
