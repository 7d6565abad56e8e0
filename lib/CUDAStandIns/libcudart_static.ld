/* Stands for libcudart_static.a. A program that links the shared runtime of its
   own toolkit gets ours, of the same version, under ptx-exec. */
INPUT(-lcudart)
