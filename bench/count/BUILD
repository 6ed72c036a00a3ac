load("//tools:rules.bzl", "c_program")

c_program(
    name = "plain",
    srcs = ["kernels.c"],
)

c_program(
    name = "counted",
    srcs = ["kernels.c"],
    copts = ["$(TILECAST_COUNT)"],
    toolchains = ["//:count"],
    deps = ["//:count"],
)
