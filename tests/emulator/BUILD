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
        "//bench/validate",
        "//emulator:fibers",
        "//emulator:processes",
        "//emulator/engine",
        "//lib/emulated",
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
