load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "shm",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/hash",
        "//base/host",
        "//base/mapping",
        "//base/memory",
        "//base/text",
        "//mpb/port",
        "//mpb/profile",
        "//mpb/report",
    ],
)
