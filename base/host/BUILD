load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "host",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/files",
        "//base/memory",
    ],
)
