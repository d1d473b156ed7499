#pragma once

// What the hardware and LibTorch can do, in floating-point operations per second.
namespace crtr::benchmarks {

/// One core, in a loop of fused multiply-adds that never touches memory.
double peak_rate();

/// The three products of a layer's training step, on LibTorch's current threads.
double matrix_rate(int rows, int width);

}  // namespace crtr::benchmarks
