load("//examples:files.bzl", "example_files")
load("//tools:rules.bzl", "c_program", "program")

package(default_visibility = ["//:__subpackages__"])

example_files()

program(
    name = "conformance",
    srcs = ["conformance.cc"],
    deps = [
        "//mpb/conformance",
        "//mpb/riscv",
    ],
)

program(
    name = "timings",
    srcs = ["timings.cc"],
    deps = [
        "//mpb/riscv",
        "//mpb/timings",
    ],
)

# The two programs, for a workstation.
program(
    name = "minimal",
    srcs = ["minimal.cc"],
    deps = ["//lib:tilecast"],
)

c_program(
    name = "shmem",
    srcs = ["shmem.c"],
    deps = ["//lib/shmem"],
)
