// The layout of the buffer through which device printf and assert reach the host.
//
// The buffer is a CuportLogHeader followed by messages. A thread claims room for a whole message by
// adding to `used`. Everything is an item: a CuportLogItem and its payload, padded to a multiple of
// 8 bytes. A message's payload is further items: the format, then the arguments. Object files hold
// code that writes this layout, so it may gain kinds of item but never change.
#pragma once

enum CuportLogFailure {
  kCuportNoFailure,
  kCuportAssertFailed,
  kCuportTrapped,
  kCuportIllegalAddress
};

struct CuportLogHeader {
  unsigned used;     // Bytes of messages claimed so far; may pass `capacity`.
  unsigned capacity; // Bytes of room for messages, a multiple of 8. Only the host writes it.
  unsigned failure;  // A CuportLogFailure. It gets through even when there is no room left.
  unsigned dropped;  // Not zero when a message did not fit.
};

enum CuportLogKind {
  kCuportLogEnd,    // Where the first message that did not fit would have been.
  kCuportLogOutput, // A message for standard output.
  kCuportLogError,  // A message for standard error.
  kCuportLogText,   // A string, without a terminator.
  kCuportLogWord,   // 64 bits: an integer, an address or a double.
  kCuportLogFloat,  // A float in the low half of 64 bits, so that printing needs no doubles.
};

struct CuportLogItem {
  unsigned kind; // A CuportLogKind.
  unsigned size; // Of the payload, without padding.
};
