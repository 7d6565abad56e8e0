//===- Conversion.h - The syntax of a printf format -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shared by the pass that rewrites constant formats and the device code that
// interprets the others.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DEVICELIB_CONVERSION_H
#define PTX2SPV_DEVICELIB_CONVERSION_H

#include <stdint.h>

namespace ptx2spv::device {

/// CUDA prints the conversions past this many arguments as they are written.
inline constexpr unsigned MaxPrintfArguments = 32;

/// One conversion specification, such as `%-8.3lf`.
struct Conversion {
  static constexpr int32_t Absent = -1;
  /// A width or precision of `*`.
  static constexpr int32_t FromArgument = -2;

  /// No width or precision is more than this.
  static constexpr int32_t Longest = INT32_MAX / 10;

  bool Left = false;
  bool Plus = false;
  bool Space = false;
  bool Alternate = false;
  bool Zero = false;
  int32_t Width = Absent;
  int32_t Precision = Absent;
  /// Of an integer, by its length modifier.
  uint32_t Bits = 32;
  /// The last letter.
  char Kind = 0;

  /// Reads what follows a `%`, and returns its end.
  const char *parse(const char *Text) {
    while (parseFlag(*Text))
      ++Text;
    Width = parseNumber(Text, Absent);
    if (*Text == '.')
      Precision = parseNumber(++Text, 0);
    for (;; ++Text) {
      if (*Text == 'h')
        Bits = Bits == 16 ? 8 : 16;
      else if (*Text == 'l' || *Text == 'L' || *Text == 'z' || *Text == 'j' ||
               *Text == 't')
        Bits = 64;
      else
        break;
    }
    Kind = *Text;
    return Kind ? Text + 1 : Text;
  }

  char lowerKind() const { return char(Kind | 0x20); }
  bool isUpper() const { return Kind != lowerKind(); }
  bool isSigned() const { return Kind == 'd' || Kind == 'i'; }
  bool isInteger() const {
    return isSigned() || Kind == 'u' || Kind == 'o' || lowerKind() == 'x';
  }
  bool isFloat() const {
    return lowerKind() == 'a' || (lowerKind() >= 'e' && lowerKind() <= 'g');
  }
  /// False for `%%`, and for what is not a conversion.
  bool takesArgument() const {
    return isInteger() || isFloat() || Kind == 'c' || Kind == 's' ||
           Kind == 'p';
  }
  /// The size and alignment of the argument in the buffer of `vprintf`.
  uint32_t argumentBytes() const {
    return Kind == 'c' || (isInteger() && Bits != 64) ? 4 : 8;
  }

private:
  bool parseFlag(char C) {
    Left |= C == '-';
    Plus |= C == '+';
    Space |= C == ' ';
    Alternate |= C == '#';
    Zero |= C == '0';
    return C == '-' || C == '+' || C == ' ' || C == '#' || C == '0';
  }

  static int32_t parseNumber(const char *&Text, int32_t Default) {
    if (*Text == '*') {
      ++Text;
      return FromArgument;
    }
    const char *Start = Text;
    int32_t Number = 0;
    for (; *Text >= '0' && *Text <= '9'; ++Text)
      if (Number < Longest / 10)
        Number = Number * 10 + (*Text - '0');
    return Text == Start ? Default : Number;
  }
};

/// Reads the buffer of `vprintf`, in which each argument is aligned to its
/// size.
class PrintfArguments {
public:
  explicit PrintfArguments(const char *Buffer) : Buffer(Buffer) {}

  uint64_t next(uint32_t Bytes) {
    ++Count;
    Offset = ((Offset + Bytes - 1) & -Bytes) + Bytes;
    const void *Argument = Buffer + Offset - Bytes;
    return Bytes == 4 ? *static_cast<const uint32_t *>(Argument)
                      : *static_cast<const uint64_t *>(Argument);
  }
  uint32_t count() const { return Count; }

private:
  const char *Buffer;
  uint32_t Count = 0;
  uint32_t Offset = 0;
};

} // namespace ptx2spv::device

#endif // PTX2SPV_DEVICELIB_CONVERSION_H
