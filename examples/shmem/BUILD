load("//examples:files.bzl", "example_files")
load("//tools:rules.bzl", "c_program")

c_program(
    name = "hash_table",
    srcs = ["hash_table.c"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//:shmem"],
)

example_files()
