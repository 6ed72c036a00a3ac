// The `main` of every Catch2 test, and with version 2 all of Catch2 itself.
#define CATCH_CONFIG_RUNNER
#include "tests/catch.hpp"

int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }
