load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "statics",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/files",
        "//base/host",
        "//base/mapping",
        "//emulator/hosts",
    ],
)
