workspace(name = "tilecast")
