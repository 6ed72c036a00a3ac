load("//lib/rcce:program.bzl", "c89_program")
load("//tools:rules.bzl", "program")

C_PROGRAMS = [
    "gory",
    "ircce",
    "power",
    "simple",
]

[c89_program(
    name = name,
    testonly = True,
    srcs = [
        "check.c",
        "check.h",
        name + ".c",
    ],
    local_defines = ["GORY"] if name == "gory" else [],
) for name in C_PROGRAMS]

program(
    name = "identity",
    testonly = True,
    srcs = ["identity.cc"],
    local_defines = [
        "COPPERRIDGE",
        "RC_POWER_MANAGEMENT",
        "SCC",
        "SHMADD",
        "SINGLEBITFLAGS",
    ],
    deps = ["//lib/rcce"],
)

sh_test(
    name = "rcce_test",
    srcs = ["rcce_test.sh"],
    data = C_PROGRAMS + [
        ":identity",
        "//cli:tilecast",
        "//cli/rccerun",
        "//examples/rcce:stencil",
        "//tests:cases",
    ],
)
