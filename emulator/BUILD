load("//tools:rules.bzl", "hosted_library")

package(default_visibility = ["//tools:emulator_and_above"])

# What a job is, and the seam for checkers and tracers.
hosted_library(
    name = "job",
    srcs = ["job.cc"],
    hdrs = [
        "job.hpp",
        "observer.hpp",
    ],
    deps = [
        "//emulator/chip",
        "//emulator/model",
        "//mpb:port",
    ],
)

hosted_library(
    name = "observers",
    srcs = ["observers.cc"],
    deps = [
        ":job",
        "//emulator/check",
        "//emulator/trace",
    ],
)

hosted_library(
    name = "mailbox",
    hdrs = [
        "host.hpp",
        "mailbox.hpp",
    ],
    deps = ["//mpb:port"],
)

hosted_library(
    name = "port",
    srcs = [
        "fiber.cc",
        "port.cc",
        "port_access.cc",
    ],
    hdrs = [
        "fiber.hpp",
        "port.hpp",
    ],
    deps = [
        ":mailbox",
        "//emulator/check:held_buffers",
        "//emulator/model",
        "//mpb:port",
        "//mpb/shm:segment",
        "//third_party:boost_context",
    ],
)

hosted_library(
    name = "fibers",
    srcs = ["fibers.cc"],
    hdrs = ["fibers.hpp"],
    deps = [
        ":job",
        ":observers",
        ":port",
        "//emulator/engine",
    ],
)

hosted_library(
    name = "processes",
    srcs = [
        "job_segment.cc",
        "processes.cc",
    ],
    hdrs = [
        "door.hpp",
        "job_segment.hpp",
        "processes.hpp",
    ],
    deps = [
        ":fibers",
        "//emulator/engine",
        "//mpb/shm:segment",
    ],
)
