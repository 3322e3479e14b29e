add_subdirectory(names)
add_subdirectory(recording)
add_subdirectory(capture)
add_subdirectory(cuda)
