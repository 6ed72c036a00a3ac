/* loader FILE: runs the `main` of a shared object, loaded as Python loads a module. This program
 * has no part of tilecast in it. */
#include <dlfcn.h>
#include <stdio.h>

typedef int Main(int argc, char** argv);

int main(int argc, char** argv) {
  void* const object = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  Main* const entry = object ? (Main*)dlsym(object, "main") : NULL;
  if (entry) return entry(argc - 1, argv + 1);
  (void)fprintf(stderr, "%s\n", dlerror());
  return 1;
}
