load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "riscv",
    srcs = ["run.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//lib/cxx",
        "//lib/cxx/calls",
        "//lib/runtime",
        "//mpb/riscv",
    ],
)
