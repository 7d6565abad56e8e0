"""Writes a CUDA program from a seed. The program has one right answer, and also compiles for the host.

No races      a thread reaches only its own part of shared and global memory, but for the statements of threads.py
No wild use   every variable starts with a value, and a pointer's type says how many elements it may index
No dangling   a pointer is kept only where its target outlives it; see `Variable`
No overflow   arithmetic is unsigned, and floats hold small whole numbers
No ordering   expressions have no side effects; a call is a statement
No hang       every loop is counted, and threads meet only where `Scope.together` says that all will come
"""
