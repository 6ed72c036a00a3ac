load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "riscv",
    srcs = ["run.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//lib:runtime",
        "//mpb/riscv",
    ],
)
