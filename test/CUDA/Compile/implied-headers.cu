// As with nvcc, a file gets <utility> without asking for it.
// RUN: ptx-cc %s -o %t
// RUN: %t | FileCheck %s
// CHECK: 2 1 4 2

int main() {
  for (int First : {1, 2}) {
    std::pair<int, int> Both(2 * First, First);
    printf("%d %d ", Both.first, Both.second);
  }
}
