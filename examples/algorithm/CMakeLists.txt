# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
# tilecast verify --plugin build/libmy_tree.so
# tilecast bench broadcast --chip scc --plugin build/libmy_tree.so --algo my-tree --algo auto
cmake_minimum_required(VERSION 3.16)
project(my_tree LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

find_package(tilecast REQUIRED)

add_library(my_tree MODULE my_tree.cc)
target_link_libraries(my_tree PRIVATE tilecast::algorithm)

add_library(my_ring MODULE my_ring.cc)
target_link_libraries(my_ring PRIVATE tilecast::algorithm)
