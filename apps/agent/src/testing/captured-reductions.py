# Two reductions, for which PyOpenCL generates kernels of one name. Those for complex numbers include its own header.
import numpy
import pyopencl
import pyopencl.array as array

queue = pyopencl.CommandQueue(pyopencl.Context(pyopencl.get_platforms()[0].get_devices()))
x = array.to_device(queue, numpy.arange(100, dtype=numpy.float32))
z = array.to_device(queue, numpy.arange(100, dtype=numpy.complex64) * 1j)
print(array.max(x).get(), array.sum(z).get())
