load("//tools:rules.bzl", "hosted_library", "program")
load(":flags.bzl", "count_flags")

package(default_visibility = ["//tools/package:__pkg__"])

exports_files(["gcc.specs"])

hosted_library(
    name = "instrumenter",
    srcs = glob(
        ["*.cc"],
        exclude = ["main.cc"],
    ),
    hdrs = glob(["*.hpp"]),
    deps = ["//base/host"],
)

program(
    name = "instrument",
    srcs = ["main.cc"],
    deps = [
        ":instrumenter",
        "//base/host",
    ],
)

genrule(
    name = "assembler",
    srcs = ["as.sh"],
    outs = ["as"],
    cmd = "cp $< $@",
    executable = True,
)

count_flags(
    name = "count",
    programs = [
        ":assembler",
        ":instrument",
    ],
    specs = "gcc.specs",
    visibility = ["//visibility:public"],
)
