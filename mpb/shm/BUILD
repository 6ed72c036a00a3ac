load("//tools:rules.bzl", "hosted_library")

package(default_visibility = ["//tools:lib_and_above"])

hosted_library(
    name = "segment",
    srcs = [
        "reservation.cc",
        "segment.cc",
        "spare_memory.cc",
    ],
    hdrs = [
        "futex.hpp",
        "reservation.hpp",
        "segment.hpp",
        "spare_memory.hpp",
    ],
    visibility = ["//:__subpackages__"],
    deps = ["//third_party:boost_interprocess"],
)

hosted_library(
    name = "shm",
    srcs = [
        "fabric.cc",
        "line_writer.cc",
        "port.cc",
        "waiter.cc",
    ],
    hdrs = [
        "fabric.hpp",
        "hold_off.hpp",
        "line_writer.hpp",
        "port.hpp",
        "waiter.hpp",
    ],
    deps = [
        ":segment",
        "//mpb:port",
    ],
)

hosted_library(
    name = "diagnosis",
    srcs = ["diagnosis.cc"],
    hdrs = ["diagnosis.hpp"],
    deps = [":shm"],
)
