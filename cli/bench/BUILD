load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "bench",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//bench/loops",
        "//bench/measure",
        "//bench/results",
        "//bench/results:averages",
        "//bench/sweep",
        "//cli/command",
        "//cli/planning",
        "//cli/plugins",
        "//cli/run",
        "//cli/tuning",
        "//emulator/chip",
        "//emulator/job",
        "//launcher/processes",
        "//third_party:fmt",
    ],
)
