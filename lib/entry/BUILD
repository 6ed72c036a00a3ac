load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "entry",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    linkopts = ["-ldl"],
    deps = [
        "//emulator/check",
        "//emulator/job",
        "//lib/region",
        "//lib/runtime",
        "//lib/start/callers",
        "//lib/start/launch",
    ],
    alwayslink = True,
)
