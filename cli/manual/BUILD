load("//tools:rules.bzl", "hosted_library")

exports_files(["completion.sh"])

hosted_library(
    name = "manual",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    # It runs once, when the package is built.
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//base/version",
        "//cli/command",
        "//cli/rccerun:usage",
        "//collectives/operations",
        "//collectives/registry",
        "//emulator/chip",
    ],
)
