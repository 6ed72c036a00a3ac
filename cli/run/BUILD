load("//tools:rules.bzl", "hosted_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//tests:__subpackages__",
])

hosted_library(
    name = "machine",
    hdrs = ["machine.hpp"],
    deps = ["//lib/hosted:ticket"],
)

hosted_library(
    name = "launcher",
    hdrs = ["launcher.hpp"],
    deps = [":machine"],
)
