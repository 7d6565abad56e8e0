//===- Coefficients.h - Constants of the maths functions --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// utils/maths/coefficients.py prints this file.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_MATHS_COEFFICIENTS_H
#define PTX2SPV_LIB_DEVICELIB_MATHS_COEFFICIENTS_H

#include "Pair.h"

namespace ptx2spv::device {

template <typename T> struct Constants;

// clang-format off
template <> struct Constants<float> {
  static constexpr Pair<float> Pi =
      {0x1.921fb6p+1f, -0x1.777a5cp-24f};
  static constexpr Pair<float> LogTwo =
      {0x1.62e43p-1f, -0x1.05c61p-29f};
  static constexpr Pair<float> LogPi =
      {0x1.250d04p+0f, 0x1.1cf438p-25f};
  static constexpr Pair<float> LogRootTwoPi =
      {0x1.d67f1cp-1f, 0x1.0c97d6p-26f};
  static constexpr Pair<float> RootTwo =
      {0x1.6a09e6p+0f, 0x1.9fcef4p-26f};
  static constexpr Pair<float> InverseRootPi =
      {0x1.20dd76p-1f, -0x1.f7ac92p-26f};

  /// exp(x), from -0.3467 to 0.3467.
  static constexpr Polynomial<float, 2, 8> Exp =
     {{{0x1p+0f, -0x1.64bd1p-35f},
       {0x1p+0f, -0x1.3cf26ep-38f},
       0x1p-1f, 0x1.555556p-3f, 0x1.555464p-5f,
       0x1.1110a6p-7f, 0x1.6da79ep-10f, 0x1.a17e36p-13f}};

  /// 2 atanh(s) / s, of s^2, from 0 to 0.0295.
  static constexpr Polynomial<float, 2, 5> Log =
     {{{0x1p+1f, 0x1.295016p-37f},
       {0x1.555554p-1f, 0x1.b4bc26p-26f},
       0x1.999a9ep-2f, 0x1.243282p-2f, 0x1.e3b9f8p-3f}};

  /// sin(x) / x, of x^2, from 0 to 0.617.
  static constexpr Polynomial<float, 1, 5> Sin =
     {{{0x1p+0f, -0x1.30d962p-38f},
       -0x1.555556p-3f, 0x1.111108p-7f, -0x1.a00ee6p-13f,
       0x1.6cb6f8p-19f}};

  /// cos(x), of x^2, from 0 to 0.617.
  static constexpr Polynomial<float, 2, 5> Cos =
     {{{0x1p+0f, -0x1.a269ecp-35f},
       {-0x1p-1f, 0x1.08ec96p-28f},
       0x1.55553ap-5f, -0x1.6c0782p-10f, 0x1.990624p-16f}};

  /// erf(x) / x, of x^2, from 0 to 1.
  static constexpr Polynomial<float, 2, 7> Erf =
     {{{0x1.20dd74p+0f, 0x1.fd9ce4p-25f},
       {-0x1.81273ep-2f, -0x1.e8091p-28f},
       0x1.ce2d1p-4f, -0x1.b7fabap-6f, 0x1.54127p-8f,
       -0x1.a45088p-11f, 0x1.4a569p-14f}};

  /// (1 + 2x) erfcx(x), of (x - 3) / (x + 3), from -1 to 1.
  static constexpr Polynomial<float, 2, 14> Erfcx =
     {{{0x1.40c522p+0f, 0x1.afa196p-25f},
       {-0x1.15c084p-3f, -0x1.671a32p-28f},
       -0x1.85a15cp-5f, 0x1.098364p-3f, -0x1.e88b88p-4f,
       0x1.17ca8cp-4f, -0x1.8573fcp-6f, 0x1.4b3beep-9f,
       0x1.eef468p-10f, -0x1.95551p-11f, -0x1.b4b7a8p-14f,
       0x1.e0cafap-14f, 0x1.02f624p-18f, -0x1.81428cp-17f}};

  /// erfinv(x) / x, of x^2, from 0 to 0.25.
  static constexpr Polynomial<float, 1, 7> Erfinv =
     {{{0x1.c5bf8ap-1f, -0x1.be95bcp-26f},
       0x1.db29dap-3f, 0x1.054454p-3f, 0x1.610602p-4f,
       0x1.1a79a8p-4f, 0x1.e98cfap-6f, 0x1.8f24aep-4f}};

  /// erfcinv(exp(-t^2)) / t, of t^-1/2, from 0.1914 to 1.097.
  static constexpr Polynomial<float, 0, 6> Erfcinv =
     {{0x1.03c9f2p+0f, -0x1.8f8242p-3f, 0x1.ff38ccp-1f,
       -0x1.5caf18p+1f, 0x1.0350d4p+1f, -0x1.eef13p-2f}};

  /// lgamma(2 + x) / x, from -0.5 to 0.5.
  static constexpr Polynomial<float, 2, 10> Lgamma =
     {{{0x1.b0ee6p-2f, 0x1.c168c2p-28f},
       {0x1.4a34ccp-2f, 0x1.2c988ep-28f},
       -0x1.13dffcp-4f, 0x1.513222p-6f, -0x1.e40f7p-8f,
       0x1.7ae6fep-9f, -0x1.36ddb8p-10f, 0x1.098f94p-11f,
       -0x1.0a2582p-12f, 0x1.dbf084p-14f}};

  /// x (lgamma(x) - Stirling's formula), of x^-2, from 0 to 0.16.
  static constexpr Polynomial<float, 1, 5> Stirling =
     {{{0x1.555556p-4f, -0x1.6a101p-29f},
       -0x1.6c152ap-9f, 0x1.9ecdbcp-11f, -0x1.1f2832p-11f,
       0x1.bb0a7cp-12f}};
};

template <> struct Constants<double> {
  static constexpr Pair<double> Pi =
      {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
  static constexpr Pair<double> LogTwo =
      {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr Pair<double> LogPi =
      {0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57};
  static constexpr Pair<double> LogRootTwoPi =
      {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
  static constexpr Pair<double> RootTwo =
      {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54};
  static constexpr Pair<double> InverseRootPi =
      {0x1.20dd750429b6dp-1, 0x1.1ae3a914fed8p-57};

  /// exp(x), from -0.3467 to 0.3467.
  static constexpr Polynomial<double, 2, 13> Exp =
     {{{0x1p+0, -0x1.c88d1e3a35c62p-114},
       {0x1p+0, -0x1.c690d7ebe4599p-60},
       0x1p-1, 0x1.5555555555562p-3, 0x1.5555555555559p-5,
       0x1.111111110db4ep-7, 0x1.6c16c16c14d6p-10, 0x1.a01a01b80f90ap-13,
       0x1.a01a01adca27cp-16, 0x1.71dde74bb0888p-19, 0x1.27e4cc0690b09p-22,
       0x1.af7890e0ddabdp-26, 0x1.1f8b616ede81cp-29}};

  /// 2 atanh(s) / s, of s^2, from 0 to 0.0295.
  static constexpr Polynomial<double, 2, 9> Log =
     {{{0x1p+1, 0x1.21cee81756331p-66},
       {0x1.5555555555555p-1, -0x1.b3a202f0a01e9p-55},
       0x1.9999999999ef4p-2, 0x1.249249241e041p-2, 0x1.c71c72650f224p-3,
       0x1.745cdb18b4599p-3, 0x1.3b212079f3f22p-3, 0x1.0f53b12416c3ap-3,
       0x1.0fad9230fc0dp-3}};

  /// sin(x) / x, of x^2, from 0 to 0.617.
  static constexpr Polynomial<double, 1, 8> Sin =
     {{{0x1p+0, -0x1.0e5b78ee9efcdp-69},
       -0x1.5555555555555p-3, 0x1.111111111110ap-7, -0x1.a01a01a01887ep-13,
       0x1.71de3a5312fbep-19, -0x1.ae64526f1d7c3p-26, 0x1.61207c5285dbbp-33,
       -0x1.aa9b8c5cdeaf7p-41}};

  /// cos(x), of x^2, from 0 to 0.617.
  static constexpr Polynomial<double, 2, 8> Cos =
     {{{0x1p+0, -0x1.1f02be17430dbp-65},
       {-0x1p-1, 0x1.d12dbd866d5efp-58},
       0x1.5555555555536p-5, -0x1.6c16c16c139f5p-10, 0x1.a01a019b1ce83p-16,
       -0x1.27e4f72723c23p-22, 0x1.1ee96c7e7de53p-29, -0x1.8f75e5b2321cp-37}};

  /// erf(x) / x, of x^2, from 0 to 1.
  static constexpr Polynomial<double, 2, 13> Erf =
     {{{0x1.20dd750429b6dp+0, 0x1.187bfcbbd6b7p-56},
       {-0x1.812746b0379e6p-2, 0x1.20a86a03666bbp-59},
       0x1.ce2f21a042b3p-4, -0x1.b82ce31284ep-6, 0x1.565bcd0dbaa38p-8,
       -0x1.c02db3dac435fp-11, 0x1.f9a321d5b8e1ep-14, -0x1.f4d1e3183f7aep-17,
       0x1.b9df224ca4b97p-20, -0x1.5f1ecb6f0764cp-23, 0x1.f7b4bf3b13964p-27,
       -0x1.389d4f2641625p-30, 0x1.05ffd737fb32ep-34}};

  /// (1 + 2x) erfcx(x), of (x - 3) / (x + 3), from -1 to 1.
  static constexpr Polynomial<double, 2, 27> Erfcx =
     {{{0x1.40c522d7e4987p+0, 0x1.a19969d5cf12p-55},
       {-0x1.15c084bb9e8f4p-3, 0x1.fe4d8313d0b27p-57},
       -0x1.85a15c58aa612p-5, 0x1.098366a5b4707p-3, -0x1.e88b803a4894ep-4,
       0x1.17ca2877efe25p-4, -0x1.8574c40c155eep-6, 0x1.4b884e4675415p-9,
       0x1.ef1bdd88f0109p-10, -0x1.98db516c930a1p-11, -0x1.b91297b2aa81p-14,
       0x1.065a3feab5908p-13, 0x1.4c30c1393a6fap-18, -0x1.513c814dd49aap-16,
       -0x1.89a862f7440fbp-21, 0x1.d224ead1a4c8fp-19, 0x1.832f420496108p-22,
       -0x1.4b913c0a181f2p-21, -0x1.3bea5d948aab8p-23, 0x1.b99098f4804dfp-24,
       0x1.9583a34c821cep-25, -0x1.de743a8e2cb2dp-27, -0x1.9877474d0111bp-27,
       0x1.4c42402c75b87p-30, 0x1.22d0d166f68ffp-29, -0x1.391c173cec7bdp-35,
       -0x1.afdeb0bc837a1p-33}};

  /// erfinv(x) / x, of x^2, from 0 to 0.25.
  static constexpr Polynomial<double, 1, 15> Erfinv =
     {{{0x1.c5bf891b4ef6bp-1, -0x1.5fc25f1b08104p-55},
       0x1.db29fb2fee5d7p-3, 0x1.053c2c0aba07cp-3, 0x1.62847c4705debp-4,
       0x1.0a1318d0130dcp-4, 0x1.a7c84db275d4ap-5, 0x1.5eec804dd7c46p-5,
       0x1.2aa3f3e188ee7p-5, 0x1.049c5b96cfb4p-5, 0x1.b9dcba921c856p-6,
       0x1.fa6e99af1c795p-6, -0x1.7eea0f1d9636ap-10, 0x1.6549e2528d135p-4,
       -0x1.8af2939879681p-4, 0x1.ebabd1a6a246ap-4}};

  /// erfcinv(exp(-t^2)) / t, of t^-1/2, from 0.1914 to 1.097.
  static constexpr Polynomial<double, 0, 10> Erfcinv =
     {{0x1.005e9c02651d9p+0, -0x1.ff81631f56437p-6, 0x1.2b19f2b9c695cp-2,
       -0x1.a0926c131a761p+0, 0x1.6775152dfcbf6p+1, -0x1.6d92bcf020063p+2,
       0x1.f4a7128bb1e1bp+2, -0x1.6a4109c5fb2dp+2, 0x1.0393d786678efp+1,
       -0x1.23cf5cf2f47f8p-2}};

  /// lgamma(2 + x) / x, from -0.5 to 0.5.
  static constexpr Polynomial<double, 2, 19> Lgamma =
     {{{0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58},
       {0x1.4a34cc4a60fa7p-2, -0x1.a6e6252284843p-56},
       -0x1.13e001a557607p-4, 0x1.51322ac7d7fd2p-6, -0x1.e404fc218ecffp-8,
       0x1.7add6eae5b8fdp-9, -0x1.38ac5c2c96006p-10, 0x1.0b36af3424c5p-11,
       -0x1.d3fd4bda4f97bp-13, 0x1.a127dd231f4b2p-14, -0x1.78de85fa0bf74p-15,
       0x1.5806d7786fbc2p-16, -0x1.3cb5f201754a6p-17, 0x1.2640a5e8ab73ep-18,
       -0x1.125408d7ee6ebp-19, 0x1.edf317afe0c72p-21, -0x1.d06b46182e295p-22,
       0x1.2b4bb069ee6a9p-22, -0x1.1be56b7e101c5p-23}};

  /// x (lgamma(x) - Stirling's formula), of x^-2, from 0 to 0.16.
  static constexpr Polynomial<double, 1, 16> Stirling =
     {{{0x1.5555555555555p-4, 0x1.4862ae3203e94p-58},
       -0x1.6c16c16c16703p-9, 0x1.a01a019d6c3cfp-11, -0x1.38137ef35984bp-11,
       0x1.b950dc1933042p-11, -0x1.f686679392178p-10, 0x1.a260aed9459bcp-8,
       -0x1.d53e40e407fb5p-6, 0x1.3f3fb58a10829p-3, -0x1.cd2ed3d50b25ep-1,
       0x1.3684e81931d86p+2, -0x1.5f46de2a4d62cp+4, 0x1.32cea5bc4cb64p+6,
       -0x1.7b5372fde612dp+7, 0x1.2400b8428c1bbp+8, -0x1.a231add60b44fp+7}};
};

inline constexpr double HalfPi[] =
      {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};

/// The first word is the whole part.
inline constexpr uint64_t TwoOverPi[] =
      {0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
       0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
       0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
       0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
       0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
       0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea,
       0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
// clang-format on

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_MATHS_COEFFICIENTS_H
