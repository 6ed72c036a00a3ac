"""tilecast-count for Bazel, where a library cannot add options to its users' compilations."""

def _count_flags(ctx):
    flags = [
        "-B%s/" % ctx.files.programs[0].dirname,
        "-specs=" + ctx.file.specs.path,
        "-fno-integrated-as",
        "-fno-lto",
        "-Wno-unused-command-line-argument",
    ]

    # As headers, the files are among each compilation's inputs.
    files = depset(ctx.files.programs + [ctx.file.specs])

    # buildifier: disable=native-cc-common
    context = cc_common.create_compilation_context(headers = files)
    return [
        CcInfo(compilation_context = context),
        platform_common.TemplateVariableInfo({"TILECAST_COUNT": " ".join(flags)}),
    ]

count_flags = rule(
    implementation = _count_flags,
    doc = "A target names it in `deps` and in `toolchains`, and has $(TILECAST_COUNT) in `copts`.",
    attrs = {
        "programs": attr.label_list(allow_files = True, doc = "They lie in one folder."),
        "specs": attr.label(allow_single_file = True),
    },
)
