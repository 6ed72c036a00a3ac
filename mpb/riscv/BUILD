load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "riscv",
    srcs = ["boot.cc"],
    hdrs = [
        "board.hpp",
        "boot.hpp",
        "port.hpp",
    ],
    additional_linker_inputs = ["image.ld"],
    linkopts = ["-T$(location image.ld)"],
    target_compatible_with = ["@platforms//cpu:riscv64"],
    visibility = [
        "//lib/riscv:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = ["//mpb/polling"],
    alwayslink = True,
)
