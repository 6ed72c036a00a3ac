"""Gathers a library and all that it depends on into one static archive."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

ArchiveInfo = provider(
    "What a program needs beside the archive.",
    fields = {"link_flags": "The system's libraries, as linker flags."},
)

def _linker_inputs(targets):
    return depset(transitive = [each[CcInfo].linking_context.linker_inputs for each in targets]).to_list()

def _archive(ctx):
    elsewhere = {each.owner: True for each in _linker_inputs(ctx.attr.without)}
    inputs = [each for each in _linker_inputs(ctx.attr.deps) if each.owner not in elsewhere]
    objects = [
        file
        for each in inputs
        for library in each.libraries
        for file in library.objects or library.pic_objects
    ]
    output = ctx.actions.declare_file(ctx.label.name)

    # `q` appends, and so keeps objects that have the same name.
    ctx.actions.run(
        executable = find_cpp_toolchain(ctx).ar_executable,
        arguments = [ctx.actions.args().add("qcsD").add(output).add_all(objects)],
        inputs = objects,
        outputs = [output],
        mnemonic = "Archive",
    )

    # A package has one list of the system's libraries, so a flag for one archive is not among them.
    flags = {flag: True for each in inputs for flag in each.user_link_flags if "--wrap" not in flag}
    return [DefaultInfo(files = depset([output])), ArchiveInfo(link_flags = flags.keys())]

archive = rule(
    implementation = _archive,
    attrs = {
        "deps": attr.label_list(mandatory = True, providers = [CcInfo]),
        "without": attr.label_list(providers = [CcInfo], doc = "Libraries of other archives."),
    },
    toolchains = use_cpp_toolchain(),
)
