load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "mapping",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/files",
        "//base/host",
        "//base/memory",
        "//third_party:boost_interprocess",
    ],
)
