load(":cross.bzl", "cross_toolchain")

package(default_visibility = ["//visibility:public"])

# Bare metal: no C library, and no start-up files but the port's own.
cross_toolchain(
    name = "riscv",
    compile_flags = [
        "-Os",
        "-march=rv64gc",
        "-mcmodel=medany",
        "-ffreestanding",
        "-fno-exceptions",
        "-fno-asynchronous-unwind-tables",
        "-fno-stack-protector",
    ],
    constraints = [
        "@platforms//cpu:riscv64",
        "@platforms//os:none",
    ],
    link_flags = [
        "-nostdlib",
        "-Wl,--build-id=none,--no-warn-rwx-segments",
    ],
    link_libs = ["-lgcc"],
    triple = "riscv64-linux-gnu",
)

# The SCC's P54C. The assembler refuses any later instruction. Code is kept small for the 16 KiB
# instruction cache.
cross_toolchain(
    name = "scc",
    compile_flags = [
        "-Os",
        "-march=pentium",
        "-Wa,-march=pentium+387",
        "-fcf-protection=none",
        "-fno-exceptions",
        "-D_FILE_OFFSET_BITS=64",
    ],
    constraints = [
        "@platforms//cpu:x86_32",
        "@platforms//os:linux",
    ],
    link_flags = [],
    link_libs = [
        "-lstdc++",
        "-lm",
    ],
    triple = "i686-linux-gnu",
)
