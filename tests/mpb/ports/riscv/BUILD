load("//tools:rules.bzl", "program")
load("//tools/package:archive.bzl", "archive")
load("//tools/toolchains:cross.bzl", "cross_built")

alias(
    name = "conformance",
    actual = "//examples/port:conformance",
)

alias(
    name = "timings",
    actual = "//examples/port:timings",
)

[program(
    name = name,
    srcs = ["//tests/mpb/ports:%s.cc" % name],
    deps = ["//lib/start/riscv"],
) for name in [
    "collectives",
    "tickets",
]]

# The portable core as the harts get it, with the runtime's templates instantiated.
archive(
    name = "core",
    target_compatible_with = ["@platforms//cpu:riscv64"],
    without = ["//mpb/riscv"],
    deps = ["//lib/start/riscv"],
)

cross_built(
    name = "core.a",
    platform = "//tools/toolchains:riscv",
    target = ":core",
)

[cross_built(
    name = name + ".elf",
    platform = "//tools/toolchains:riscv",
    target = name,
) for name in [
    "collectives",
    "conformance",
    "tickets",
    "timings",
]]

sh_test(
    name = "riscv_test",
    srcs = ["riscv_test.sh"],
    data = [
        "collectives.elf",
        "conformance.elf",
        "core.a",
        "tickets.elf",
        "timings.elf",
        "//cli:tilecast",
        "//tests:cases",
    ],
)
