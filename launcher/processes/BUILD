load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "processes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/files",
        "//base/host",
        "//lib/start/launch",
        "//lib/start/launch:fork_server",
        "//mpb/profile",
        "//third_party:libdw",
        "//third_party:liburing",
    ],
)
