exports_files(
    ["grid.sh"],
    visibility = ["//tests/planner:__pkg__"],
)
