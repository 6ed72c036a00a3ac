load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "main",
    srcs = glob(["*.cc"]),
    deps = [
        "//base/version",
        "//cli/bench",
        "//cli/calibrate",
        "//cli/chips",
        "//cli/command",
        "//cli/export_plans",
        "//cli/manual",
        "//cli/plan",
        "//cli/report",
        "//cli/reproduce",
        "//cli/run",
        "//cli/tune",
        "//cli/validate",
        "//cli/verify",
    ],
    alwayslink = True,
)
