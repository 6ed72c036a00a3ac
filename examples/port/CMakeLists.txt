# A port to QEMU's RISC-V `virt` board, built from tilecast's porting kit. Copy it to begin your own.
#
#   cmake -B build -DCMAKE_TOOLCHAIN_FILE=toolchain.cmake -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build -j
#   qemu-system-riscv64 -machine virt -smp 8 -bios none -nographic -kernel build/minimal.elf
#
# mpb/riscv/ has the port and its boot code, and lib/start/riscv/ starts the library on it.
cmake_minimum_required(VERSION 3.18)
set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_SOURCE_DIR}/toolchain.cmake" CACHE FILEPATH "")
project(tilecast_port C CXX)

find_package(tilecast REQUIRED COMPONENTS kit)
# It follows the flags of any build type. The stacks below are sized for it.
add_compile_options(-Os -flto -fconserve-stack -fmerge-all-constants -fno-jump-tables)
add_link_options(-Os -flto)
# The linker must see the boot code's assembly, and the functions that the compiler itself calls.
set_source_files_properties(mpb/riscv/boot.cc mpb/riscv/libc.cc PROPERTIES COMPILE_OPTIONS -fno-lto)

# add_image(NAME LIBRARY SOURCE...)
function(add_image name library)
  add_executable(${name}.elf ${ARGN} mpb/riscv/boot.cc mpb/riscv/libc.cc)
  target_include_directories(${name}.elf PRIVATE .)
  target_link_libraries(${name}.elf PRIVATE ${library})
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/mpb/riscv/image.ld")
  target_link_options(${name}.elf PRIVATE "-T${script}")
  set_target_properties(${name}.elf PROPERTIES LINK_DEPENDS "${script}")
endfunction()

# These need the port alone.
add_image(conformance tilecast::port conformance.cc)
add_image(timings tilecast::port timings.cc)

# The small configuration, for exactly 8 harts.
tilecast_add_library(small SMALL SHMEM
  DEFINITIONS TILECAST_STEP_WIDTH=2 TILECAST_ARENA_BYTES=32 TILECAST_MOST_BLOCKS=4
  PLANS broadcast=1K allreduce=32 --chip virt.toml --cores 8
        --algo broadcast=tree:k=2,chunk=64 --algo allreduce=tree:k=2)

add_image(minimal small minimal.cc lib/start/riscv/run.cc)
target_compile_definitions(minimal.elf PRIVATE
  TILECAST_RISCV_HARTS=8 TILECAST_RISCV_STACK_BYTES=4000 TILECAST_RISCV_REMOTE_BYTES=0)

add_image(shmem small shmem.c lib/start/riscv/shmem.cc)
target_compile_definitions(shmem.elf PRIVATE TILECAST_RISCV_OWN_VARIABLES=1
  TILECAST_RISCV_HARTS=8 TILECAST_RISCV_STACK_BYTES=8192 TILECAST_RISCV_REMOTE_BYTES=4096)

# The same program with the planner and every algorithm, on any number of harts. It takes a minute
# or two to compile: cmake --build build --target full.elf
tilecast_add_library(full)
add_image(full full minimal.cc lib/start/riscv/run.cc)
set_target_properties(full full.elf PROPERTIES EXCLUDE_FROM_ALL TRUE)
