load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "schedules_test",
    srcs = [
        "all_algorithms.hpp",
        "registry_test.cc",
        "replay_cache_test.cc",
        "soundness_test.cc",
        "test_team.hpp",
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
        "all_algorithms.hpp",
        "multicast_test.cc",
        "reference_test.cc",
        "test_team.hpp",
    ],
    deps = [
        "//collectives/patterns",
        "//collectives/registry",
        "//collectives/schedule",
        "//lib:tilecast",
    ],
)
