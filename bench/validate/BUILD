load("//tools:rules.bzl", "hosted_library", "program")

hosted_library(
    name = "validate",
    srcs = ["measurements.cc"],
    hdrs = ["measurements.hpp"],
    deps = [
        "//emulator/chip",
        "//emulator/hosts",
        "//rma/baselines",
    ],
)

program(
    name = "scale",
    srcs = ["scale.cc"],
    deps = [
        "//lib/start/emulated",
        "//third_party:fmt",
    ],
)
