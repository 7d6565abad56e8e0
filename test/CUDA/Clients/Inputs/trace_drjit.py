import drjit as dr
import numpy as np
from drjit.cuda.ad import Array2f, Float, TensorXf, Texture2f, UInt

SIZE = 3000

host = np.linspace(0.5, 4, SIZE, dtype=np.float32)
x = Float(host)
dr.enable_grad(x)
dr.backward(dr.sqrt(x) * dr.log(x))
np.testing.assert_allclose(x.grad.numpy(), (np.log(host) / 2 + 1) / np.sqrt(host), rtol=1e-5)
print("differentiated")


def collatz_steps(n):
    return 0 if n == 1 else 1 + collatz_steps(3 * n + 1 if n % 2 else n // 2)


expected = np.array([collatz_steps(n) for n in range(1, SIZE + 1)])
_, steps = dr.while_loop(
    state=(dr.arange(UInt, SIZE) + 1, dr.zeros(UInt, SIZE)),
    cond=lambda n, steps: n != 1,
    body=lambda n, steps: (dr.select((n & 1) == 1, 3 * n + 1, n >> 1), steps + 1),
)
np.testing.assert_array_equal(steps.numpy(), expected)
print("looped")

counts = dr.zeros(UInt, 16)
dr.scatter_add(counts, 1, steps & 15)
np.testing.assert_array_equal(counts.numpy(), np.bincount(expected % 16))
assert dr.sum(steps)[0] == expected.sum()
print("counted")

# The weights of the GPU's filter have 8 bits, so a quarter is exact.
image = np.arange(5 * 8 * 3, dtype=np.float32).reshape(5, 8, 3)
texture = Texture2f(TensorXf(image), use_accel=True)
channels = texture.eval(Array2f((dr.arange(Float, 7) + 0.75) / 8, 2.5 / 5))
np.testing.assert_array_equal(np.array(channels).T, 0.75 * image[2, :-1] + 0.25 * image[2, 1:])
np.testing.assert_array_equal(texture.tensor().numpy(), image)
print("sampled")
