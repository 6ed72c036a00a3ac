load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "callers",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//lib/start/launch",
        "//mpb/port",
    ],
)
