// What nvcc would make of program.cu, for mock_activity.cpp. It scales three times.
int cuInit(unsigned);
void mock_launch(const char* name, int blocks, int threads, int microseconds);
void mock_copy(int microseconds);
void mock_reset(void);
int cublasDgemm_v2(void*, int, int, int, int, int, void*, void*, int, void*, int, void*, void*,
                   int);

int main(void) {
  cuInit(0);
  mock_launch("_ZN43_GLOBAL__N__5c1e0b7a_10_program_cu_9d2f41c34fillEPf", 2, 32, 1000);
  for (int i = 0; i < 3; ++i) mock_launch("_Z5scaleILi2EEvPf", 1, 64, 2000);
  mock_reset();
  cublasDgemm_v2(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  mock_copy(2500);
}
