load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "riscv",
    srcs = ["run.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//lib/start/bare",
        "//mpb/riscv",
    ],
)

portable_library(
    name = "shmem",
    srcs = ["shmem.cc"],
    deps = [
        "//lib/shmem/bare",
        "//lib/start/bare",
        "//mpb/riscv",
    ],
)

filegroup(
    name = "sources",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
    visibility = ["//tools/package:__pkg__"],
)
