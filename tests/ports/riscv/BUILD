load("//tools:rules.bzl", "program")
load("//tools/toolchains:cross.bzl", "cross_built")

program(
    name = "conformance",
    srcs = ["conformance.cc"],
    deps = [
        "//mpb/conformance",
        "//mpb/riscv",
    ],
)

[cross_built(
    name = name + ".elf",
    platform = "//tools/toolchains:riscv",
    target = name,
) for name in [
    "conformance",
]]

sh_test(
    name = "riscv_test",
    srcs = ["riscv_test.sh"],
    data = [
        "conformance.elf",
        "//tests:cases",
    ],
)
