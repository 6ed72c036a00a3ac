load("//tools:rules.bzl", "hosted_library", "program")

hosted_library(
    name = "validate",
    srcs = [
        "csv.cc",
        "measurements.cc",
        "tables.cc",
        "traffic.cc",
        "transfers.cc",
    ],
    hdrs = [
        "csv.hpp",
        "measurements.hpp",
        "tables.hpp",
    ],
    deps = [
        "//base/text",
        "//bench/results:averages",
        "//emulator/chip",
        "//emulator/hosts",
        "//emulator/network",
        "//rma/access",
        "//rma/baselines",
    ],
)

program(
    name = "scale",
    srcs = ["scale.cc"],
    deps = [
        "//lib/start/emulated",
        "//third_party:fmt",
    ],
)
