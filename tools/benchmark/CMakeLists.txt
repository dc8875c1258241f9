add_executable(spvopt-measure measure.cpp)
target_link_libraries(spvopt-measure PRIVATE spvopt_fork)

if(TARGET spv-run)
  find_package(Vulkan REQUIRED)
  add_executable(spvopt-isa radeon/isa/main.cpp radeon/isa/compiler.cpp radeon/isa/reflection.cpp)
  target_include_directories(spvopt-isa PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(spvopt-isa PRIVATE spvopt_fork Vulkan::Vulkan SPIRV-Headers::SPIRV-Headers)
  # Unlike an RPATH, a RUNPATH leaves the driver to load the libraries that it was built with.
  target_link_options(spvopt-isa PRIVATE ${SPVOPT_RUNPATH_OPTIONS})
endif()
