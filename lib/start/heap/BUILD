load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "heap",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    linkopts = ["-ldl"],
    deps = [
        "//base/host",
        "//base/mapping",
        "//base/memory",
        "//lib/start/preload",
        "//third_party:boost_interprocess",
    ],
)
