load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "events",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = ["//mpb/port"],
)
