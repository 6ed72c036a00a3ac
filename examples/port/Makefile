# minimal.elf with make, for a port that does not use CMake: make -j PREFIX=/where/tilecast/is
PREFIX ?= /usr/local
include $(PREFIX)/share/tilecast/kit/kit.mk

PROGRAM = minimal.cc
PLANS = broadcast=1K allreduce=32 --algo broadcast=tree:k=2,chunk=64 --algo allreduce=tree:k=2
CHIP = --chip virt.toml --cores 8
STEP_WIDTH = 2
ARENA = 32
BOARD = -DTILECAST_RISCV_HARTS=8 -DTILECAST_RISCV_STACK_BYTES=4000 -DTILECAST_RISCV_REMOTE_BYTES=0

CXX = riscv64-linux-gnu-g++
CXXFLAGS = $(TILECAST_CXXFLAGS) -I. -DTILECAST_SMALL=1 -DTILECAST_STEP_WIDTH=$(STEP_WIDTH) \
  -DTILECAST_ARENA_BYTES=$(ARENA) -DTILECAST_MOST_BLOCKS=4 \
  -march=rv64gc -mcmodel=medany -msave-restore -malign-data=natural -fno-pic -fno-pie \
  -fno-asynchronous-unwind-tables -fno-stack-protector \
  -Os -flto -fconserve-stack -fmerge-all-constants -fno-jump-tables
LDFLAGS = $(TILECAST_LDFLAGS) -nostdlib -static -Tmpb/riscv/image.ld \
  -Wl,--build-id=none,--no-warn-rwx-segments

library = $(TILECAST_SMALL_SOURCES:$(TILECAST_KIT)/%.cc=objects/kit/%.o)
boot = objects/mpb/riscv/boot.o objects/mpb/riscv/libc.o

minimal.elf: objects/$(PROGRAM:.cc=.o) objects/plans.o objects/lib/start/riscv/run.o $(boot) $(library)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -lgcc -o $@

plans.cc: virt.toml Makefile
	$(PREFIX)/bin/tilecast export-plans $(PLANS) $(CHIP) --step-width $(STEP_WIDTH) --arena $(ARENA) -o $@

# The linker must see the boot code's assembly, and the functions that the compiler itself calls.
$(boot): CXXFLAGS += -fno-lto

objects/kit/%.o: $(TILECAST_KIT)/%.cc Makefile
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -c $< -o $@

objects/%.o: %.cc Makefile $(wildcard mpb/riscv/*.hpp)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(BOARD) $(CPPFLAGS) -c $< -o $@
