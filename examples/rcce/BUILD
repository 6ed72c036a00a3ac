load("//examples:files.bzl", "example_files")
load("//lib/rcce:program.bzl", "c89_program")

c89_program(
    name = "stencil",
    srcs = ["stencil.c"],
    local_defines = ["GORY"],
    visibility = ["//tests:__subpackages__"],
)

example_files()
