load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "loops",
    hdrs = glob(["*.hpp"]),
    deps = ["//collectives/operations"],
)
