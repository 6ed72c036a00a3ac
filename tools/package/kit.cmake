# The porting kit's recipe. `find_package(tilecast COMPONENTS kit)` includes it, and so can any project
# that has a copy of this folder.
include_guard(GLOBAL)

# The headers alone, which is all that a port and the conformance program need.
add_library(tilecast::port INTERFACE IMPORTED GLOBAL)
set_target_properties(tilecast::port PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR};${CMAKE_CURRENT_LIST_DIR}/include"
  INTERFACE_COMPILE_FEATURES cxx_std_20
  INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>;-ffreestanding;-ffunction-sections;-fdata-sections"
  INTERFACE_LINK_OPTIONS "LINKER:--gc-sections")

# tilecast_add_library(NAME [SMALL] [SHMEM] [DEFINITIONS MACRO=VALUE...] [PLANS ARG...])
#
# Compiles the library as the static library NAME, whose users get the same definitions. SMALL needs
# PLANS, the arguments for `tilecast export-plans`. A relative path among them starts at the source folder.
function(tilecast_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SMALL;SHMEM" "" "DEFINITIONS;PLANS")
  if(arg_UNPARSED_ARGUMENTS OR (arg_SMALL AND NOT arg_PLANS) OR (arg_PLANS AND NOT arg_SMALL))
    message(FATAL_ERROR "usage: tilecast_add_library(NAME [SMALL PLANS ARG...] [SHMEM] [DEFINITIONS MACRO=VALUE...])")
  endif()

  set(kit "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  if(arg_SMALL)
    file(STRINGS "${kit}/small.txt" sources)
  else()
    file(STRINGS "${kit}/full.txt" sources)
  endif()
  if(arg_SHMEM)
    file(STRINGS "${kit}/shmem.txt" shmem_sources)
    list(APPEND sources ${shmem_sources})
  endif()
  list(TRANSFORM sources PREPEND "${kit}/")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC tilecast::port)
  target_compile_definitions(${name} PUBLIC ${arg_DEFINITIONS})
  # With fused multiply-adds, a complex product would depend on the order of its operands.
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  if(NOT arg_SMALL)
    return()
  endif()

  # The plans get the build's own limits.
  set(limits "${arg_DEFINITIONS}")
  list(FILTER limits INCLUDE REGEX "^TILECAST_(STEP_WIDTH|ARENA_BYTES)=")
  list(TRANSFORM limits REPLACE "^TILECAST_STEP_WIDTH" "--step-width")
  list(TRANSFORM limits REPLACE "^TILECAST_ARENA_BYTES" "--arena")
  set(chip_files)
  foreach(word IN LISTS arg_PLANS)
    get_filename_component(path "${word}" ABSOLUTE)
    if(EXISTS "${path}" AND NOT IS_DIRECTORY "${path}")
      list(APPEND chip_files "${path}")
    endif()
  endforeach()
  find_program(TILECAST_COMMAND tilecast HINTS "${kit}/../../../bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(plans "${CMAKE_CURRENT_BINARY_DIR}/${name}_plans.cc")
  add_custom_command(OUTPUT "${plans}"
    COMMAND "${TILECAST_COMMAND}" export-plans ${arg_PLANS} ${limits} -o "${plans}"
    DEPENDS "${TILECAST_COMMAND}" ${chip_files}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  target_sources(${name} PRIVATE "${plans}")
  target_compile_definitions(${name} PUBLIC TILECAST_SMALL=1)
endfunction()
