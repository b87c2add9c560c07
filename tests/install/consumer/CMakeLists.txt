cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(tdafeat 0.1 REQUIRED COMPONENTS baselines)
add_executable(main main.c)
target_link_libraries(main PRIVATE tdafeat::tdafeat)
add_executable(second second.c)
target_link_libraries(second PRIVATE tdafeat::baselines)
