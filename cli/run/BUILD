load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "run",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//cli/command",
        "//cli/planning",
        "//cli/plugins",
        "//cli/tuning",
        "//collectives/registry",
        "//emulator/job",
        "//launcher/emulated",
        "//launcher/native",
        "//launcher/processes",
        "//launcher/profile",
    ],
)
