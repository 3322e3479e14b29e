# Writes the C++ file that tells a worker how it was built. Run with -P, and with OUTPUT, SOURCES (a
# folder), COMPILER, FLAGS, HOST_COMPILER and HOST_FLAGS.
file(GLOB names RELATIVE ${SOURCES} ${SOURCES}/*.cu ${SOURCES}/*.cuh ${SOURCES}/*.cpp ${SOURCES}/*.h)
set(listing "")
foreach(name IN LISTS names)
  file(SHA256 ${SOURCES}/${name} hash)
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
