load("//tools:rules.bzl", "catch_test", "program")

catch_test(
    name = "emulator_test",
    srcs = [
        "bounds_test.cc",
        "chip_test.cc",
        "event_queue_test.cc",
        "kernel_test.cc",
        "network_test.cc",
        "timing_test.cc",
        "trial.hpp",
    ],
    deps = [
        "//bench/bounds",
        "//bench/validate",
        "//emulator/chip",
        "//emulator/events",
        "//emulator/hosts",
        "//emulator/kernel",
        "//emulator/network",
        "//lib:tilecast",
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

# Only the system's compiler sees valgrind's header.
sh_test(
    name = "valgrind_test",
    srcs = ["valgrind_test.sh"],
    data = [
        ":subject",
        "//cli:tilecast",
        "//tests:cases",
    ],
    tags = ["system_toolchain"],
)
