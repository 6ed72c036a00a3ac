load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "planner_test",
    srcs = [
        "bounds_test.cc",
        "decisions.hpp",
        "operators_test.cc",
        "planner_test.cc",
        "scene.hpp",
        "tuned_test.cc",
    ],
    deps = [
        "//collectives:layout",
        "//collectives/algorithms",
        "//collectives/algorithms:algorithm",
        "//collectives/planner",
        "//collectives/planner:basics",
        "//collectives/planner:bounds",
        "//collectives/verifier",
        "//emulator/chip",
        "//lib:headers",
        "//lib/kernels",
    ],
)

sh_test(
    name = "commands_test",
    size = "medium",
    srcs = ["commands_test.sh"],
    data = [
        "//bench/planner:grid.sh",
        "//cli:tilecast",
        "//lib:public_headers",
        "//tests:cases",
    ],
)
