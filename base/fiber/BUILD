load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "fiber",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/host",
        "//third_party:boost_context",
    ],
)
