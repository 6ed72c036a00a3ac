load("//examples:files.bzl", "example_files")
load("//tools:rules.bzl", "program")

package(default_visibility = ["//:__subpackages__"])

exports_files(["cg.cc"])

program(
    name = "cg",
    srcs = ["cg.cc"],
    copts = select({
        "@platforms//cpu:x86_64": ["$(TILECAST_COUNT)"],
        "//conditions:default": [],
    }),
    toolchains = ["//:count"],
    deps = [
        "//:count",
        "//lib:tilecast",
    ],
)

example_files()
