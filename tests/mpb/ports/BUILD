exports_files(["collectives.cc"])
