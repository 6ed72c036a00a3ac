load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "schedules_test",
    srcs = [
        "test_team.hpp",
        "registry_test.cc",
        "replay_cache_test.cc",
        "all_algorithms.hpp",
        "soundness_test.cc",
        "verifier_test.cc",
    ],
    deps = [
        "//collectives/algorithms",
        "//collectives/executor",
        "//collectives/patterns",
        "//collectives/registry",
        "//collectives/schedule",
        "//collectives/verifier",
    ],
)

catch_test(
    name = "reference_test",
    srcs = [
        "test_team.hpp",
        "reference_test.cc",
        "all_algorithms.hpp",
    ],
    deps = [
        "//collectives/patterns",
        "//collectives/registry",
        "//collectives/schedule",
        "//lib:tilecast",
    ],
)
