load("//tools:rules.bzl", "hosted_library")

package(default_visibility = ["//:__subpackages__"])

filegroup(
    name = "public_headers",
    srcs = glob(["include/*.h"]),
)

hosted_library(
    name = "core_ids",
    hdrs = ["core_ids.hpp"],
)

hosted_library(
    name = "rcce",
    srcs = [
        "collectives.cc",
        "communicators.cc",
        "errors.cc",
        "gory.cc",
        "memory.cc",
        "memory.hpp",
        "messages.cc",
        "power.cc",
        "requests.cc",
        "requests.hpp",
        "session.cc",
        "session.hpp",
        "wait_lists.cc",
    ],
    hdrs = [":public_headers"],
    includes = ["include"],
    visibility = ["//visibility:public"],
    deps = [
        ":core_ids",
        "//base/memory",
        "//collectives/schedule",
        "//lib/cxx/calls",
        "//lib/runtime",
        "//lib/start/launch",
        "//mpb/scc:geometry",
    ] + select({
        "//tools/toolchains:is_scc": ["//lib/start/scc"],
        "//conditions:default": ["//lib/start/hosted"],
    }),
)
