NVCC ?= nvcc
NVCCFLAGS = -O2 -arch=sm_35 -lineinfo -Xcompiler -Wall -Iinclude -MMD

program: main.o offset.o scale.o sum.o
	$(NVCC) -o $@ $^ -lcudart -lcuda -lm

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -c $<
%.o: %.cpp
	$(NVCC) $(NVCCFLAGS) -c $<

-include *.d
