load("//tools:rules.bzl", "hosted_library")

package(default_visibility = ["//tools:cli_and_above"])

hosted_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.hpp"],
    deps = [
        "//cli:command",
        "//emulator:job",
    ],
)

hosted_library(
    name = "machine",
    srcs = [
        "emulated_machine.cc",
        "statistics.cc",
    ],
    hdrs = [
        "emulated_machine.hpp",
        "statistics.hpp",
    ],
    deps = [
        "//cli/files",
        "//cli/run:machine",
        "//emulator:processes",
        "//third_party:fmt",
    ],
)
