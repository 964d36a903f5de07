__global__ void fill(float *picture, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < side && y < side) picture[y * side + x] = x ^ y;
}

int main() {
  const int side = 1000;
  float *picture;
  cudaMalloc(&picture, side * side * sizeof(float));
  fill<<<dim3(63, 63), dim3(16, 16)>>>(picture, side);
  cudaDeviceSynchronize();
}
