load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

package(default_visibility = ["//tools:lib_and_above"])

hosted_library(
    name = "ticket",
    srcs = ["ticket.cc"],
    hdrs = [
        "attachment.hpp",
        "ticket.hpp",
    ],
)

hosted_library(
    name = "start_header",
    hdrs = ["start.hpp"],
)

hosted_library(
    name = "hosted",
    srcs = [
        "native.cc",
        "native.hpp",
        "start.cc",
    ],
    copts = LATENCY_COPTS,
    deps = [
        ":start_header",
        ":ticket",
        "//lib:runtime",
        "//lib/emulated",
        "//mpb/shm",
    ],
)
