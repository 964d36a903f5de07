// Makes a number of launches, each of a number of steps, and prints how long they took.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void iterate(float *value, int steps) {
  float own = *value;
  for (int step = 0; step < steps; step++) own = own * 0.999f + 1;
  *value = own;
}

int main(int, char **arguments) {
  const int launches = atoi(arguments[1]), steps = atoi(arguments[2]);
  const bool waits = atoi(arguments[3]);
  float *value;
  cudaMalloc(&value, sizeof *value);
  cudaMemset(value, 0, sizeof *value);
  iterate<<<1, 1>>>(value, steps);
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int launch = 0; launch < launches; launch++) {
    iterate<<<1, 1>>>(value, steps);
    if (waits) cudaDeviceSynchronize();
  }
  if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) return 1;
  printf("elapsed %f ms\n",
         std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
}
