find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(blas)
add_subdirectory(driver)
add_subdirectory(shim)
add_subdirectory(translator)
