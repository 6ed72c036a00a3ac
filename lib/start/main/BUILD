load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "main",
    srcs = glob(["*.cc"]),
    linkopts = ["-ldl"],
    deps = [
        "//base/host",
        "//lib/start/hosted",
        "//lib/start/statics",
    ],
    alwayslink = True,
)
