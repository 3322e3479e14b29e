# Writes the C++ file that tells a worker how it was built. Run with -P, and with OUTPUT, the folders
# KERNELS and WORKLOADS, COMPILER, FLAGS, HOST_COMPILER and HOST_FLAGS.
file(GLOB names RELATIVE ${KERNELS} ${KERNELS}/*.cu ${KERNELS}/*.cuh ${KERNELS}/*.h)
file(GLOB workloads RELATIVE ${WORKLOADS} ${WORKLOADS}/*.cpp)
list(APPEND names ${workloads})
list(SORT names)
set(listing "")
foreach(name IN LISTS names)
  if(name MATCHES "\\.cpp$")
    file(SHA256 ${WORKLOADS}/${name} hash)
  else()
    file(SHA256 ${KERNELS}/${name} hash)
  endif()
  string(APPEND listing "${hash}  ${name}\n")
endforeach()
string(SHA256 hash "${listing}")
string(SUBSTRING ${hash} 0 16 hash)

file(WRITE ${OUTPUT} "namespace cuport::bench {
struct Build {
  const char *compiler, *flags, *source_hash;
};
extern const Build kKernelBuild = {R\"(${COMPILER})\", R\"(${FLAGS})\", \"${hash}\"};
extern const Build kHostBuild = {R\"(${HOST_COMPILER})\", R\"(${HOST_FLAGS})\", \"${hash}\"};
}
")
