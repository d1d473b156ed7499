cmake_minimum_required(VERSION 3.25)
project(warehouse LANGUAGES CXX)

find_package(crtr 0.2 REQUIRED)

add_executable(warehouse warehouse.cpp)
target_link_libraries(warehouse PRIVATE crtr::crtr)
