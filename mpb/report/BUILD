load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "report",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/host",
        "//mpb/port",
    ],
)
