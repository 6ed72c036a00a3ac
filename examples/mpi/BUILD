load("//examples:files.bzl", "example_files")
load("//tools:rules.bzl", "c_program")

c_program(
    name = "heat",
    srcs = ["heat.c"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//:mpi_abi"],
)

example_files()
