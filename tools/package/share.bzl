"""The folder share/ of an installation."""

def _share(ctx):
    folder = ctx.actions.declare_directory(ctx.label.name)
    tools = [ctx.file._script, ctx.file.command, ctx.file.completion]
    ctx.actions.run_shell(
        command = 'bash "$@"',
        arguments = [each.path for each in [tools[0], folder] + tools[1:] + ctx.files.srcs],
        inputs = tools + ctx.files.srcs,
        outputs = [folder],
        mnemonic = "InstallShare",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([folder]))]

share_folder = rule(
    implementation = _share,
    attrs = {
        # As a tool, Bazel would compile all of it a second time.
        "command": attr.label(allow_single_file = True, doc = "It writes its own manual pages."),
        "completion": attr.label(allow_single_file = True),
        "srcs": attr.label_list(allow_files = True, doc = "The examples and the manual."),
        "_script": attr.label(allow_single_file = True, default = ":make_share.sh"),
    },
)
