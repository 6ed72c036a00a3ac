load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "planning",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/memory",
        "//cli/command",
        "//cli/tuning",
        "//collectives/executor",
        "//collectives/planner",
        "//collectives/registry",
        "//collectives/schedule",
        "//emulator/chip",
        "//emulator/job",
        "//launcher/native",
        "//lib/runtime",
        "//mpb/shm",
        "//rma/channel",
        "//rma/messages",
    ],
)
