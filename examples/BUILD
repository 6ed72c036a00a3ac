load("//tools:rules.bzl", "hosted_library", "program")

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
