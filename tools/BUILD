# The layers, for `visibility`. Each group holds a layer and every one above it, so a target that is
# visible to its own layer's group can only be depended on from above.

package_group(
    name = "cli_and_above",
    packages = [
        "//bench/...",
        "//cli/...",
        "//tests/...",
    ],
)

package_group(
    name = "lib_and_above",
    includes = [":cli_and_above"],
    packages = ["//lib/..."],
)

package_group(
    name = "emulator_and_above",
    includes = [":lib_and_above"],
    packages = ["//emulator/..."],
)

package_group(
    name = "collectives_and_above",
    includes = [":lib_and_above"],
    packages = ["//collectives/..."],
)

package_group(
    name = "rma_and_above",
    includes = [":collectives_and_above"],
    packages = ["//rma/..."],
)
