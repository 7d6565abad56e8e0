constexpr unsigned Factor = 10;
