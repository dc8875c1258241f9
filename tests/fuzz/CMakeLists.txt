add_dependencies(spvopt-tests spv-fuzz)
target_link_libraries(spvopt-tests PRIVATE spvfuzz)
target_link_libraries(spvopt-tests-sanitized PRIVATE spvfuzz)

# Debian 12's glslang and lavapipe have faults of their own on some of these programs.
find_package(glslang CONFIG QUIET)
if(NOT glslang_VERSION VERSION_GREATER_EQUAL 14)
  message(STATUS "The tests leave out the random programs, which need glslang 14 or later")
  return()
endif()

function(add_fuzz_test name)
  add_test(NAME fuzz-${name} COMMAND spv-fuzz -j 2 --out-dir failures-${name} ${ARGN})
endfunction()

add_fuzz_test(general --count 200)
add_fuzz_test(general-size --seed 1001 --count 50 -- -Os)
add_fuzz_test(general-fast-math --seed 2001 --count 40 -- --fast-math)
add_fuzz_test(storage --family storage --count 100)
add_fuzz_test(storage-any-gain --family storage --seed 1001 --count 50 -- --promote-bindings=0:0,0:1,0:2)
add_fuzz_test(structured --family structured --count 150)
add_fuzz_test(affine --family affine --count 60)
add_fuzz_test(affine-any-reuse --family affine --seed 1001 --count 40 -- --workgroup-min-reuse=0)
add_fuzz_test(portability --family portability --count 60)

# A flag that changes what programs compute must be caught.
add_fuzz_test(catches-a-change --count 20 -- --set-spec-const-default-value "0:77 1:false")
set_tests_properties(fuzz-catches-a-change PROPERTIES PASS_REGULAR_EXPRESSION "seed [0-9]+: .* wrong result")
