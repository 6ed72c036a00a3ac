load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "callers",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/host:process_wide",
        "//lib/start/launch",
        "//mpb/port",
    ],
)
