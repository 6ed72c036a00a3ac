load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "trace",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//emulator/job",
        "//third_party:json",
    ],
)
