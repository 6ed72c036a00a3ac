workspace(name = "tilecast")

load("//third_party:system.bzl", "system_catch2", "system_compiler", "system_mpi")

system_catch2(name = "catch2")

system_compiler(name = "compiler")

system_mpi(name = "mpi")
