load("//examples:files.bzl", "example_files")
load("//tools:rules.bzl", "hosted_library", "program")

package(default_visibility = ["//:__subpackages__"])

hosted_library(
    name = "solver",
    hdrs = ["stencil.hpp"],
    deps = [
        "//examples:variants",
        "//lib/cxx/include",
    ],
)

program(
    name = "stencil",
    srcs = ["main.cc"],
    deps = [
        ":solver",
        "//lib:tilecast",
    ],
)

example_files()
