//===- Format.cpp - printf for formats that OpenCL cannot take ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The text is put together in private memory, as the GNU C library would write
// it, and printed with one call. Only integer arithmetic is used.
//
//===----------------------------------------------------------------------===//

#include "Decimal.h"
#include "Device.h"
#include "ptx2spv/DeviceLib/Conversion.h"

using namespace ptx2spv::device;

#define OUT_OF_LINE __attribute__((noinline))

using ConstantChar = const __attribute__((address_space(2))) char;
int32_t printOpenCL(ConstantChar *Format,
                    ...) asm("_Z18__spirv_ocl_printfPU3AS2cz");

namespace {

class Printer {
public:
  OUT_OF_LINE void put(char C) {
    ++Written;
    if (Measuring || !C)
      return;
    if (Length == sizeof(Buffer) - 1)
      flush();
    Buffer[Length++] = C;
  }
  void repeat(char C, int32_t Count) {
    for (; Count > 0; --Count)
      put(C);
  }

  OUT_OF_LINE void flush() {
    static ConstantChar Format[] = "%s";
    Buffer[Length] = 0;
    if (Length)
      printOpenCL(Format, Buffer);
    Length = 0;
  }

  OUT_OF_LINE void number(uint64_t Value, uint32_t Base, int32_t MinDigits,
                          bool Upper) {
    int32_t Count = 0;
    uint64_t Unit = 1;
    for (uint64_t Rest = Value; Rest; Rest /= Base)
      Unit *= Count++ ? Base : 1;
    repeat('0', MinDigits - Count);
    for (; Count--; Unit /= Base) {
      uint32_t Digit = Value / Unit % Base;
      put(char(Digit < 10 ? '0' + Digit : (Upper ? 'A' : 'a') + Digit - 10));
    }
  }

  /// Writes a sign, a prefix and a body, padded to the width.
  template <typename BodyT>
  void field(const Conversion &C, char Sign, bool Hex, BodyT Body) {
    int32_t Padding = 0;
    // The first round only measures.
    for (int Round = 0; Round != 2; ++Round) {
      Measuring = Round == 0;
      Written = 0;
      repeat(' ', C.Left || C.Zero ? 0 : Padding);
      if (Sign)
        put(Sign);
      if (Hex) {
        put('0');
        put(C.isUpper() ? 'X' : 'x');
      }
      repeat('0', !C.Left && C.Zero ? Padding : 0);
      Body();
      repeat(' ', C.Left ? Padding : 0);
      Padding = C.Width - Written;
    }
  }

private:
  char Buffer[1001];
  uint32_t Length = 0;
  int32_t Written = 0;
  bool Measuring = false;
};

} // namespace

static char signOf(const Conversion &C, bool Negative) {
  if (Negative)
    return '-';
  return C.Plus ? '+' : C.Space ? ' ' : 0;
}

OUT_OF_LINE static void printText(Printer &Out, Conversion C, char Sign,
                                  const char *Text, int32_t Limit) {
  C.Zero = false;
  Out.field(C, Sign, false, [&] {
    for (int32_t I = 0; I != Limit && Text[I]; ++I)
      Out.put(Text[I]);
  });
}

static void printInteger(Printer &Out, Conversion C, uint64_t Value) {
  bool IsPointer = C.Kind == 'p';
  if (IsPointer) {
    C.Kind = 'x';
    C.Bits = 64;
    C.Alternate = true;
  }
  uint64_t Mask = ~uint64_t(0) >> (64 - C.Bits);
  bool Negative = C.isSigned() && (Value >> (C.Bits - 1) & 1);
  Value = (Negative ? -Value : Value) & Mask;
  uint32_t Base = C.lowerKind() == 'x' ? 16 : C.Kind == 'o' ? 8 : 10;
  int32_t MinDigits = C.Precision < 0 ? 1 : C.Precision;
  if (Base == 8 && C.Alternate)
    MinDigits =
        max(MinDigits, Value ? (66 - __builtin_clzll(Value)) / 3 + 1 : 1);
  C.Zero &= C.Precision < 0;
  Out.field(C, C.isSigned() || IsPointer ? signOf(C, Negative) : 0,
            Base == 16 && C.Alternate && Value,
            [&] { Out.number(Value, Base, MinDigits, C.isUpper()); });
}

static void printExponent(Printer &Out, char Letter, int32_t Exponent,
                          int32_t MinDigits) {
  Out.put(Letter);
  Out.put(Exponent < 0 ? '-' : '+');
  Out.number(max(Exponent, -Exponent), 10, MinDigits, false);
}

static void printHexFloat(Printer &Out, const Conversion &C, char Sign,
                          uint64_t Mantissa, int32_t Exponent) {
  int32_t Places = 13;
  if (C.Precision < 0) {
    for (; Places && Mantissa % 16 == 0; --Places)
      Mantissa /= 16;
  } else if (C.Precision < Places) {
    uint32_t Shift = 4 * (Places - C.Precision);
    Mantissa += (uint64_t(1) << (Shift - 1)) - 1 + (Mantissa >> Shift & 1);
    Mantissa >>= Shift;
    Places = C.Precision;
  }
  uint64_t Whole = Mantissa >> (4 * Places);
  Out.field(C, Sign, true, [&] {
    Out.number(Whole, 16, 1, false);
    if (Places || C.Alternate)
      Out.put('.');
    Out.number(Mantissa - (Whole << (4 * Places)), 16, Places, C.isUpper());
    Out.repeat('0', C.Precision - Places);
    printExponent(Out, C.isUpper() ? 'P' : 'p', Exponent, 1);
  });
}

static void printDecimal(Printer &Out, const Conversion &C, char Sign,
                         Decimal &Value) {
  bool General = C.lowerKind() == 'g';
  bool Scientific = C.lowerKind() == 'e';
  int32_t Places = C.Precision < 0 ? 6 : C.Precision;
  if (General)
    Places = max(Places - 1, 0);
  Value.round((General || Scientific ? Value.magnitude() : 0) - Places);

  int32_t Magnitude = Value.magnitude();
  if (General) {
    Scientific = Magnitude < -4 || Magnitude > Places;
    Places -= Scientific ? 0 : Magnitude;
  }
  int32_t Units = Scientific ? Magnitude : 0;
  while (General && !C.Alternate && Places && !Value.digit(Units - Places))
    --Places;
  Out.field(C, Sign, false, [&] {
    for (int32_t I = max(Magnitude, Units); I >= Units - Places; --I) {
      Out.put(char('0' + Value.digit(I)));
      if (I == Units && (Places || C.Alternate))
        Out.put('.');
    }
    if (Scientific)
      printExponent(Out, C.isUpper() ? 'E' : 'e', Magnitude, 2);
  });
}

static void printFloat(Printer &Out, const Conversion &C, uint64_t Bits) {
  constexpr uint64_t LeadingOne = uint64_t(1) << 52;
  char Sign = signOf(C, Bits >> 63);
  int32_t Biased = Bits >> 52 & 0x7ff;
  uint64_t Mantissa = Bits % LeadingOne;
  if (Biased == 0x7ff) {
    const char *Names = "infINFnanNAN";
    return printText(Out, C, Sign, Names + (Mantissa ? 6 : 0) + 3 * C.isUpper(),
                     3);
  }
  Mantissa |= Biased ? LeadingOne : 0;
  int32_t Exponent = Mantissa ? max(Biased, 1) - 1023 : 0;
  if (C.lowerKind() == 'a')
    return printHexFloat(Out, C, Sign, Mantissa, Exponent);
  Decimal Value(Mantissa, Exponent - 52);
  printDecimal(Out, C, Sign, Value);
}

static void print(Printer &Out, Conversion C, uint64_t Value) {
  if (C.isFloat())
    return printFloat(Out, C, Value);
  if (C.Kind == 'c') {
    char Letter = char(Value);
    return printText(Out, C, 0, &Letter, 1);
  }
  if (C.Kind == 's')
    return printText(Out, C, 0, Value ? bitCast<const char *>(Value) : "(null)",
                     C.Precision);
  if (C.Kind == 'p' && !Value)
    return printText(Out, C, 0, "(nil)", Conversion::Absent);
  printInteger(Out, C, Value);
}

/// Returns the number of arguments, or -1 without a format.
DEVICE_FUNCTION(int32_t, vprintf)(const char *Format, const char *Arguments) {
  if (!Format)
    return -1;
  PrintfArguments Given(Arguments);

  Printer Out;
  while (*Format) {
    Conversion C;
    const char *Start = Format;
    Format = *Start == '%' ? C.parse(Start + 1) : Start + 1;
    if (!C.takesArgument() || Given.count() >= MaxPrintfArguments) {
      for (Start = C.Kind == '%' ? Format - 1 : Start; Start != Format; ++Start)
        Out.put(*Start);
      continue;
    }
    if (C.Width == Conversion::FromArgument) {
      C.Width = int32_t(Given.next(4));
      C.Left |= C.Width < 0;
      C.Width = max(C.Width, -C.Width);
    }
    if (C.Precision == Conversion::FromArgument)
      C.Precision = max(int32_t(Given.next(4)), Conversion::Absent);
    print(Out, C, Given.next(C.argumentBytes()));
  }
  Out.flush();
  return int32_t(Given.count());
}
