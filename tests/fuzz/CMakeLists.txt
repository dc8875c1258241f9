add_dependencies(spvopt-tests spv-fuzz)

function(add_fuzz_test name)
  add_test(NAME fuzz-${name} COMMAND spv-fuzz -j 2 --out-dir failures-${name} ${ARGN})
endfunction()

add_fuzz_test(general --count 200)
add_fuzz_test(general-size --seed 1001 --count 50 -- -Os)
add_fuzz_test(storage --family storage --count 100)
add_fuzz_test(structured --family structured --count 150)
add_fuzz_test(affine --family affine --count 40)

# A flag that changes what programs compute must be caught.
add_fuzz_test(catches-a-change --count 20 -- --set-spec-const-default-value "0:77 1:false")
set_tests_properties(fuzz-catches-a-change PROPERTIES PASS_REGULAR_EXPRESSION "seed [0-9]+: .* wrong result")
