load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "shm",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/hash",
        "//base/mapping",
        "//base/text",
        "//mpb/port",
    ],
)
