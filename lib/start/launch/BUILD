load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "launch",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = ["//base/files"],
)
