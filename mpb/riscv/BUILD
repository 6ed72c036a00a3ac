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
    deps = ["//mpb/port"],
    alwayslink = True,
)
