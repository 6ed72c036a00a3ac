load("//examples:files.bzl", "example_files")
load("//tools:rules.bzl", "hosted_library", "program")

package(default_visibility = ["//:__subpackages__"])

exports_files(["lu.hpp"])

hosted_library(
    name = "solver",
    hdrs = ["lu.hpp"],
    deps = [
        "//examples:variants",
        "//lib/cxx/include",
    ],
)

program(
    name = "lu",
    srcs = ["main.cc"],
    deps = [
        ":solver",
        "//lib:tilecast",
    ],
)

example_files()
