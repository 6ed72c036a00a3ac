"""Cross compilers for the chips, and a rule that builds a target with one."""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@rules_cc//cc:defs.bzl", "cc_toolchain")

def cross_toolchain(name, triple, constraints, compile_flags, link_flags, link_libs):
    """Declares the platform `name`, the setting `is_name`, and Debian's gcc for it.

    Args:
      name: of the platform.
      triple: the prefix of the tools in /usr/bin.
      constraints: the platform's processor and operating system.
      compile_flags: come last, so that they outrank a target's own.
      link_flags: come before the objects.
      link_libs: come after them.
    """
    tools = ["ar", "cpp", "gcc", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]
    native.platform(name = name, constraint_values = constraints)
    native.config_setting(name = "is_" + name, constraint_values = constraints)
    cc_toolchain_config(
        name = name + "_config",
        abi_libc_version = "unknown",
        abi_version = "unknown",
        compiler = "gcc",
        cpu = name,
        cxx_builtin_include_directories = [
            "/usr/" + triple,
            "/usr/include",
            "/usr/lib/gcc-cross/" + triple,
        ],
        host_system_name = "local",
        link_flags = link_flags + ["-static", "-Wl,--gc-sections"],
        link_libs = link_libs,
        target_libc = "unknown",
        target_system_name = triple,
        tool_paths = {tool: "/usr/bin/%s-%s" % (triple, tool) for tool in tools},
        toolchain_identifier = name,
        unfiltered_compile_flags = compile_flags + [
            "-fno-canonical-system-headers",
            "-fno-pic",
            "-fno-pie",
            "-ffunction-sections",
            "-fdata-sections",
        ],
    )
    native.filegroup(name = name + "_no_files")
    files = ["all_files", "compiler_files", "dwp_files", "linker_files", "objcopy_files", "strip_files"]
    cc_toolchain(
        name = name + "_gcc",
        toolchain_config = name + "_config",
        **{each: name + "_no_files" for each in files}
    )
    native.toolchain(
        name = name + "_toolchain",
        target_compatible_with = constraints,
        toolchain = name + "_gcc",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    )

def _to_chip(_settings, attr):
    # The host's extra flags, such as a sanitizer's, mean nothing there.
    return {
        "//command_line_option:copt": [],
        "//command_line_option:extra_toolchains": [str(attr.platform) + "_toolchain"],
        "//command_line_option:linkopt": [],
        "//command_line_option:platforms": [str(attr.platform)],
    }

chip_transition = transition(
    implementation = _to_chip,
    inputs = [],
    outputs = ["//command_line_option:" + each for each in ["copt", "extra_toolchains", "linkopt", "platforms"]],
)

def _cross(ctx):
    output = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = output, target_file = ctx.file.target)
    return [DefaultInfo(files = depset([output]))]

cross_built = rule(
    implementation = _cross,
    doc = "The one file that `target` gives when it is built for `platform`.",
    attrs = {
        "platform": attr.label(mandatory = True),
        "target": attr.label(mandatory = True, allow_single_file = True, cfg = chip_transition),
    },
)
