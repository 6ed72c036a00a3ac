exports_files(["tutorial.md"])
