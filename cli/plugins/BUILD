load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "plugins",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//base/memory",
        "//cli/command",
        "//collectives/plugins",
        "//collectives/registry",
        "//collectives/verifier",
        "//emulator/chip",
        "//launcher/processes",
        "//third_party:libelf",
    ],
)
