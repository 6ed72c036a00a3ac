load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "entry",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    linkopts = ["-ldl"],
    deps = [
        "//base/host",
        "//emulator/check",
        "//emulator/job",
        "//lib/region",
        "//lib/runtime",
        "//lib/start/callers",
        "//lib/start/launch",
        "//lib/start/main:interposed",
        "//lib/start/statics",
    ],
    alwayslink = True,
)
