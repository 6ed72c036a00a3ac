load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "main",
    srcs = ["main.cc"],
    hdrs = [
        "main.hpp",
        "replacements.hpp",
    ],
    linkopts = ["-ldl"],
    deps = [
        "//lib/start/hosted",
        "//lib/start/statics",
    ],
)

hosted_library(
    name = "interposed",
    srcs = ["interposed.cc"],
    deps = [
        ":main",
        "//base/host",
    ],
    alwayslink = True,
)

# The packages' files for pkg-config and CMake have this flag too.
hosted_library(
    name = "wrapped",
    srcs = ["wrapped.cc"],
    linkopts = ["-Wl,--wrap=__libc_start_main,--wrap=__cxa_atexit,--wrap=__cxa_finalize,--wrap=on_exit,--wrap=exit"],
    deps = [":main"],
    alwayslink = True,
)
