load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "launch",
    srcs = ["launch_info.cc"],
    hdrs = [
        "launch_info.hpp",
        "start.hpp",
    ],
)

# Apart, because the SCC's programs need the rest, and have no exceptions.
hosted_library(
    name = "fork_server",
    srcs = ["fork_server.cc"],
    hdrs = ["fork_server.hpp"],
    deps = [
        ":launch",
        "//base/files",
    ],
)
