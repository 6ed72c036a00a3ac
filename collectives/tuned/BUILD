load("//tools:rules.bzl", "portable_library")

# Algorithms that are shaped for one kind of chip.
portable_library(
    name = "tuned",
    hdrs = glob(["*.hpp"]),
    visibility = ["//collectives/algorithms:__pkg__"],
    deps = ["//collectives/algorithms:algorithm"],
)
