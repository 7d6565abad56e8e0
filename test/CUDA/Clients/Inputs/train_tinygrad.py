import numpy as np
from tinygrad import Device, Tensor, TinyJit
from tinygrad.runtime.graph.cuda import CUDAGraph

rng = np.random.default_rng(1)
RATE = 0.5


def step_on_host(weights, x, y):
    out = np.tanh(x @ weights)
    return weights - RATE * x.T @ (2 * (out - y) * (1 - out**2)) / y.size


expected = rng.normal(0, 0.2, (24, 8)).astype(np.float32)
weights = Tensor(expected).realize()


@TinyJit
def step(x, y):
    (gradient,) = ((x @ weights).tanh() - y).square().mean().gradient(weights)
    weights.assign(weights - RATE * gradient).realize()


replays = []
replay = CUDAGraph.__call__
CUDAGraph.__call__ = lambda *args, **options: replays.append(1) or replay(*args, **options)

for _ in range(5):
    x, y = rng.standard_normal((96, 24), np.float32), rng.standard_normal((96, 8), np.float32)
    step(Tensor(x).realize(), Tensor(y).realize())
    expected = step_on_host(expected, x, y)
np.testing.assert_allclose(weights.numpy(), expected, atol=1e-5)
assert replays
print(f"{Device.DEFAULT}: trained with a graph")

a, b = rng.integers(-8, 8, (2, 32, 32)).astype(np.float16)
np.testing.assert_array_equal(Tensor(a).matmul(Tensor(b), dtype="float").numpy(), a.astype(int) @ b.astype(int))
print(f"{Device.DEFAULT}: multiplied halves")
