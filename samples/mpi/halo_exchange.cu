// Diffusion on a ring that is split among MPI ranks. Each rank picks its device by its rank within its machine, and
// exchanges edge cells through pinned memory, which MPI may read and write on every device.
#include <mpi.h>

#include <cstdio>
#include <vector>

constexpr int cells = 4096, steps = 50;

__host__ __device__ unsigned diffuse(unsigned left, unsigned middle, unsigned right) {
  return (left + 2 * middle + right) / 4;
}

// The first and the last cell of an array are copies of the neighbours' edges.
__global__ void advance(const unsigned *from, unsigned *to) {
  int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = diffuse(from[i - 1], from[i], from[i + 1]);
}

void require(cudaError_t code) {
  if (code == cudaSuccess)
    return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(code));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int chooseDevice() {
  MPI_Comm machine;
  int localRank, devices;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &localRank);
  MPI_Comm_free(&machine);
  require(cudaGetDeviceCount(&devices));
  require(cudaSetDevice(localRank % devices));
  return localRank % devices;
}

std::vector<unsigned> solveOnHost(std::vector<unsigned> ring) {
  std::vector<unsigned> next(ring.size());
  for (int step = 0; step < steps; step++, ring.swap(next))
    for (size_t i = 0; i < ring.size(); i++)
      next[i] = diffuse(ring[(i + ring.size() - 1) % ring.size()], ring[i], ring[(i + 1) % ring.size()]);
  return ring;
}

int main(int count, char **words) {
  int rank, ranks;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int device = chooseDevice(), left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;

  std::vector<unsigned> ring(size_t{cells} * ranks);
  for (size_t i = 0; i < ring.size(); i++)
    ring[i] = static_cast<unsigned>(i * 2654435761u) >> 8;
  const size_t cell = sizeof(unsigned);
  unsigned *now, *next, *edges;
  require(cudaMalloc(&now, (cells + 2) * cell));
  require(cudaMalloc(&next, (cells + 2) * cell));
  require(cudaMallocHost(&edges, 4 * cell));
  require(cudaMemcpy(now + 1, &ring[size_t{cells} * rank], cells * cell, cudaMemcpyHostToDevice));

  for (int step = 0; step < steps; step++, std::swap(now, next)) {
    require(cudaMemcpyAsync(&edges[0], now + 1, cell, cudaMemcpyDeviceToHost));
    require(cudaMemcpyAsync(&edges[1], now + cells, cell, cudaMemcpyDeviceToHost));
    require(cudaStreamSynchronize(nullptr));
    MPI_Sendrecv(&edges[0], 1, MPI_UNSIGNED, left, 0, &edges[3], 1, MPI_UNSIGNED, right, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(&edges[1], 1, MPI_UNSIGNED, right, 1, &edges[2], 1, MPI_UNSIGNED, left, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    require(cudaMemcpyAsync(now, &edges[2], cell, cudaMemcpyHostToDevice));
    require(cudaMemcpyAsync(now + cells + 1, &edges[3], cell, cudaMemcpyHostToDevice));
    advance<<<cells / 256, 256>>>(now, next);
    require(cudaGetLastError());
  }

  std::vector<unsigned> mine(cells), all(ring.size());
  require(cudaMemcpy(mine.data(), now + 1, cells * cell, cudaMemcpyDeviceToHost));
  MPI_Allgather(mine.data(), cells, MPI_UNSIGNED, all.data(), cells, MPI_UNSIGNED, MPI_COMM_WORLD);
  bool passed = all == solveOnHost(ring);
  std::printf("Rank %d on device %d: %s\n", rank, device, passed ? "PASSED" : "FAILED");
  MPI_Finalize();
  return !passed;
}
