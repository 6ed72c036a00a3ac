load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "profile",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//emulator/job",
        "//mpb/profile",
    ],
)
