load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "calibrate",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//bench/calibrate",
        "//bench/calibrate:table",
        "//cli/command",
        "//emulator/chip",
        "//emulator/job",
        "//mpb/timings",
        "//third_party:fmt",
    ],
)
