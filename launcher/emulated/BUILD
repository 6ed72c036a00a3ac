load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "emulated",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/files",
        "//emulator/hosts",
        "//emulator/job",
        "//launcher/processes",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
