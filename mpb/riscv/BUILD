load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "riscv",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    additional_linker_inputs = ["image.ld"],
    linkopts = ["-T$(location image.ld)"],
    target_compatible_with = ["@platforms//cpu:riscv64"],
    deps = ["//mpb/port"],
    alwayslink = True,
)

filegroup(
    name = "sources",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
    visibility = ["//tools/package:__pkg__"],
)
