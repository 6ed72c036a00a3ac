load("//tools:rules.bzl", "hosted_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//lib:__subpackages__",
    "//tests:__subpackages__",
])

hosted_library(
    name = "ticket",
    srcs = ["ticket.cc"],
    hdrs = [
        "attachment.hpp",
        "ticket.hpp",
    ],
)
