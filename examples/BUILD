load("//tools:rules.bzl", "hosted_library", "program")
load(":files.bzl", "example_files")

package(default_visibility = ["//:__subpackages__"])

exports_files([
    "hello.cc",
    "ring.cc",
])

hosted_library(
    name = "variants",
    hdrs = ["variants.hpp"],
    deps = ["//lib/cxx/include"],
)

[
    program(
        name = name,
        srcs = [name + ".cc"],
        deps = ["//lib:tilecast"],
    )
    for name in [
        "hello",
        "ring",
    ]
]

example_files()
