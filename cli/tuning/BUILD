load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "tuning",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//base/text",
        "//collectives/registry",
        "//emulator/chip",
    ],
)
