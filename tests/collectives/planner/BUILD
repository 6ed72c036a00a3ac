load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "planner_test",
    srcs = [
        "bounds_test.cc",
        "decisions.hpp",
        "operators_test.cc",
        "planner_test.cc",
        "test_chip.hpp",
        "topology_aware_test.cc",
        "tuning_test.cc",
    ],
    deps = [
        "//bench/bounds",
        "//collectives/executor",
        "//collectives/kernels",
        "//collectives/patterns",
        "//collectives/planner",
        "//collectives/schedule",
        "//collectives/verifier",
        "//emulator/chip",
        "//lib/cxx/include",
        "//rma/channel",
    ],
)

sh_test(
    name = "commands_test",
    size = "medium",
    srcs = ["commands_test.sh"],
    data = [
        "//bench/bounds:random_points.sh",
        "//bench/planner:random.sh",
        "//cli:tilecast",
        "//examples:hello",
        "//lib/cxx/include:public_headers",
        "//tests:cases",
    ],
)
