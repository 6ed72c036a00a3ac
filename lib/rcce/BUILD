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
    srcs = glob(
        [
            "*.cc",
            "*.hpp",
        ],
        exclude = ["core_ids.hpp"],
    ),
    hdrs = [":public_headers"],
    includes = ["include"],
    visibility = ["//visibility:public"],
    deps = [
        ":core_ids",
        "//base/host:process_wide",
        "//base/memory",
        "//collectives/schedule",
        "//lib/cxx/calls",
        "//lib/region",
        "//lib/runtime",
        "//lib/start/callers",
        "//lib/start/launch",
        "//mpb/scc:geometry",
        "//mpb/scc:job",
    ] + select({
        "//tools/toolchains:is_scc": ["//lib/start/scc"],
        "//conditions:default": ["//lib/start/main:wrapped"],
    }),
)
