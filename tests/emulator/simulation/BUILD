load("//tools:rules.bzl", "catch_test", "program")

catch_test(
    name = "emulator_test",
    srcs = [
        "agenda_test.cc",
        "chip_test.cc",
        "engine_test.cc",
        "timing_test.cc",
        "trial.hpp",
    ],
    deps = [
        "//emulator/chip",
        "//emulator/hosts",
    ],
)

program(
    name = "subject",
    testonly = True,
    srcs = ["subject.cc"],
    copts = ["-O0"],
    deps = ["//lib:tilecast"],
)

sh_test(
    name = "run_test",
    srcs = ["run_test.sh"],
    data = [
        ":subject",
        "//cli:tilecast",
        "//tests:cases",
    ],
)
