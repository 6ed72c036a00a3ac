load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "verifier",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/text",
        "//collectives/patterns",
        "//collectives/schedule",
    ],
)
