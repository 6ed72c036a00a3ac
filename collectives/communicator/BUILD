load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "communicator",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//collectives/baselines",
        "//collectives/executor",
        "//collectives/planner",
    ],
)
