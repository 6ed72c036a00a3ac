load("//tools:rules.bzl", "portable_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//lib:__subpackages__",
    "//tests:__subpackages__",
])

filegroup(
    name = "public_headers",
    srcs = glob(["include/tilecast/**/*.hpp"]),
    visibility = ["//:__subpackages__"],
)

portable_library(
    name = "headers",
    hdrs = [":public_headers"],
)

portable_library(
    name = "backend",
    hdrs = [
        "backend.hpp",
        "settings.hpp",
    ],
    deps = [
        ":headers",
        "//collectives:schedule",
        "//mpb:port",
        "//rma:access",
        "//rma:arena",
    ],
)
