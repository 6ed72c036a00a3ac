load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "attachment",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/host",
        "//base/memory",
    ],
)
